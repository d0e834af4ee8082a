# The portfolio's solvers. docs/solvers.md describes every key.
solvers:
  kissat:        {pysat: kissat404}
  cadical:       {pysat: cadical300}
  varsat:        {engine: varsat}
  walk:          {engine: walk}
  survey:        {engine: survey}
  lookahead:     {engine: lookahead}
  parity:        {engine: parity, then: kissat}
  counting:      {engine: counting}
  symmetry:      {engine: symmetry, then: kissat}
  simulation:    {engine: simulation}
  # For a submission of our own engines alone.
  parity-varsat:   {engine: parity, then: varsat, enabled: false}
  symmetry-varsat: {engine: symmetry, then: varsat, enabled: false}
  minisat:       {pysat: minisat22, enabled: false}
  cryptominisat: {pysat: cms, enabled: false}
