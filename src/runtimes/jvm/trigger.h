// The JDK's own commands, programs that are linked to the VM, and programs that load it.
TRIGGER_SYMBOL(jvm, JLI_Launch)
TRIGGER_SYMBOL(jvm, JNI_CreateJavaVM)
TRIGGER_LIBRARY(jvm, "libjvm.so")
