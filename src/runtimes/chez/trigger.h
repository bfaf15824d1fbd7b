// Racket CS runs on Chez Scheme, so one probe serves both.
TRIGGER_SYMBOL(chez, Sregister_boot_file)
