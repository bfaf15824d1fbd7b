// The JDK's own commands, which load the VM later, and programs that are linked to it.
TRIGGER_SYMBOL(jvm, JLI_Launch)
TRIGGER_SYMBOL(jvm, JNI_CreateJavaVM)
