solvers:
  varsat: {engine: varsat, options: {surveys: false}}
