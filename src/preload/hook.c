#include "preload/hook.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "preload/image.h"

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#elif defined(__aarch64__)
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#else
#error "Probes know the relocations of x86-64 and arm64 only."
#endif

static symbol_finder *find_past_executable;

void hook_setup(symbol_finder *find_in_libraries) { find_past_executable = find_in_libraries; }

bool find_symbols_in(const char *library, const struct wanted_symbol *wanted, size_t count) {
    void *handle = library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(handle ? handle : RTLD_DEFAULT, wanted[i].name);
        memcpy(wanted[i].pointer, &address, sizeof address);
        all &= address != NULL;
    }
    if (handle)
        dlclose(handle);
    dlerror();
    return all;
}

bool find_symbols(const struct wanted_symbol *wanted, size_t count) {
    return find_symbols_in(NULL, wanted, count);
}

const char *object_holding(const void *function) {
    const char *name = image_at(function).dlpi_name;
    return name ? name : IN_EXECUTABLE;
}

struct hook_request {
    const char *object;
    const char *name;
    void *replacement;
    void *original;
    size_t objects_seen;
    bool has_original;
    bool hooked;
};

// The function that a slot leads to: the user's own interposer or another probe's hook, if any.
static void *slot_target(const struct dl_phdr_info *object, void *const *slot, const char *name) {
    void *target = object_contains(object, *slot) ? dlsym(RTLD_DEFAULT, name) : *slot;
    // A fixed-address executable that takes a function's address gives it out as that of its own
    // stub, which jumps through the very slot that is about to be hooked.
    Dl_info where;
    const ElfW(Sym) *symbol = NULL;
    if (target && image_at(target).dlpi_addr == 0 &&
        dladdr1(target, &where, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
        symbol->st_shndx == SHN_UNDEF)
        target = find_past_executable(name);
    return target;
}

static bool write_slot(const struct dl_phdr_info *object, void **slot, void *value) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = (uintptr_t)slot & -page_size;
    const ElfW(Phdr) *relro = object_segment(object, PT_GNU_RELRO);
    uintptr_t start = relro ? object->dlpi_addr + relro->p_vaddr : 0;
    bool sealed =
        relro && page >= (start & -page_size) && page < ((start + relro->p_memsz) & -page_size);
    if (sealed && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (sealed)
        mprotect((void *)page, page_size, PROT_READ);
    return true;
}

static void hook_slots(const struct dl_phdr_info *object, struct hook_request *request,
                       const ElfW(Rela) * relocations, size_t first, size_t bytes) {
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    for (size_t i = first; relocations && i < bytes / sizeof *relocations; i++) {
        uint64_t info = relocations[i].r_info;
        if ((ELF64_R_TYPE(info) != CALL_SLOT && ELF64_R_TYPE(info) != ADDRESS_SLOT) ||
            strcmp(names + symbols[ELF64_R_SYM(info)].st_name, request->name) != 0)
            continue;
        void **slot = object_address(object, relocations[i].r_offset);
        if (!*slot || *slot == request->replacement)
            continue;
        if (!request->has_original) {
            void *target = slot_target(object, slot, request->name);
            if (!target)
                continue;
            memcpy(request->original, &target, sizeof target);
            request->has_original = true;
        }
        request->hooked |= write_slot(object, slot, request->replacement);
    }
}

static bool is_wanted_object(const struct dl_phdr_info *object, struct hook_request *request) {
    bool is_executable = request->objects_seen++ == 0;
    if (object_contains(object, request->replacement) ||
        object_contains(object, (void *)find_past_executable))
        return false;
    if (!request->object)
        return true;
    return request->object[0] ? strstr(object->dlpi_name, request->object) != NULL : is_executable;
}

static int hook_object(struct dl_phdr_info *object, size_t size, void *request) {
    (void)size;
    if (!is_wanted_object(object, request))
        return 0;
    hook_slots(object, request, dynamic_table(object, DT_JMPREL), 0,
               dynamic_value(object, DT_PLTRELSZ));
    // The first DT_RELACOUNT name no symbol, and a large program has millions of them.
    hook_slots(object, request, dynamic_table(object, DT_RELA), dynamic_value(object, DT_RELACOUNT),
               dynamic_value(object, DT_RELASZ));
    return 0;
}

bool hook_import(const char *object, const char *name, void *replacement, void *original) {
    struct hook_request request = {
        .object = object, .name = name, .replacement = replacement, .original = original};
    dl_iterate_phdr(hook_object, &request);
    return request.hooked;
}

bool hook_export(const void *function, void *replacement) {
    Dl_info where;
    ElfW(Sym) *symbol = NULL;
    if (!dladdr1(function, &where, (void **)&symbol, RTLD_DL_SYMENT) || !symbol)
        return false;
    struct dl_phdr_info object = image_at(function);
    const ElfW(Phdr) *segment = object_contains(&object, symbol);
    int protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                     (segment->p_flags & PF_X ? PROT_EXEC : 0);
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)((uintptr_t)&symbol->st_value & -page_size);
    if (mprotect(page, page_size, protection | PROT_WRITE) != 0)
        return false;
    symbol->st_value = (uintptr_t)replacement - object.dlpi_addr;
    mprotect(page, page_size, protection);
    return true;
}
