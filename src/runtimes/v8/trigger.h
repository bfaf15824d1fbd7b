// v8::V8::GetVersion, which Node exports for its addons.
TRIGGER_SYMBOL(v8, _ZN2v82V810GetVersionEv)
