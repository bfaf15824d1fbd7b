// A ruby without a shared libruby exports this too, for its extensions.
TRIGGER_SYMBOL(ruby, ruby_run_node)
