// An executable linked without -Wl,-E exports nothing, but the runtime's imports give it away.
TRIGGER_SYMBOL(ocaml, caml_sys_exit)
TRIGGER_IMPORTS(ocaml, "strtod_l uselocale sigaltstack secure_getenv")
