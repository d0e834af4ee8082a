# The portfolio's solvers. docs/solvers.md describes every key.
solvers:
  kissat:  {pysat: kissat404}
  cadical: {pysat: cadical300}
  minisat: {pysat: minisat22}
  walk:    {engine: walk}
  varsat:  {engine: varsat}
  survey:  {engine: survey}
  lookahead: {engine: lookahead}
  parity: {engine: parity, then: kissat}
  counting: {engine: counting}
  symmetry: {engine: symmetry, then: kissat}
