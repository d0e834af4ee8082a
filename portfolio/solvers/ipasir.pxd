ctypedef void (*Add)(void *solver, int literal) noexcept
ctypedef int (*Value)(void *solver, int literal, bint default) noexcept
