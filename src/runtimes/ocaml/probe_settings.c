// The runtime reads its settings with secure_getenv, once each, before any OCaml code runs. Those
// first questions are answered here. The environment itself never changes, so neither the program
// nor its children see the answers.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include "preload/image.h"
#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/probe.h"
#include "runtimes/ocaml/ring_size.h"

static char *(*real_secure_getenv)(const char *name);
static enum { BEFORE_START, STARTING, STARTED } stage;
static struct ring_plan plan;
static struct ocaml_ring_size size;
static uint64_t *ring_setting; // the runtime's variable for e=, if it was found

// Returns the runtime's parameters, or NULL if the user's own are to stand.
static char *plan_our_rings(void) {
    static const struct probe refused = {.runtime = "ocaml"};
    const char *folder = plan.is_named && ocaml_room_in("/dev/shm") == 0 ? "/tmp" : "/dev/shm";
    uint64_t room = plan.is_named ? ocaml_room_in(folder) : 0;
    plan.is_named = room > 0;
    uint64_t random[2];
    if (getrandom(random, sizeof random, GRND_NONBLOCK) != sizeof random) {
        probe_give_up(&refused, "it could get no random name for its event rings");
        return NULL;
    }
    snprintf(plan.stem, sizeof plan.stem, "%s" OCAML_PRIVATE_MARK "%016" PRIx64 "%016" PRIx64,
             folder, random[0], random[1]);
    const char *refusal = ocaml_choose_ring_size(&size, plan.is_named ? room : UINT64_MAX);
    if (refusal) {
        probe_give_up(&refused, refusal);
        return NULL;
    }
    plan.file_bytes = size.file_bytes;
    plan.owner = RINGS_OURS;
    return size.parameters;
}

static char *plan_rings(void) {
    // A program that can start its events itself, and has been told where, is left to do that.
    bool has_own_plans = plan.program.has_cursor && (ocaml_user_has_set(OCAML_FOLDER_VARIABLE) ||
                                                     ocaml_user_has_set(OCAML_PRESERVE_VARIABLE));
    char *parameters = NULL;
    if (has_own_plans || ocaml_user_has_set(OCAML_START_VARIABLE))
        plan.owner = RINGS_THE_USERS;
    else
        parameters = plan_our_rings();
    if (plan.owner != RINGS_UNUSED && take_over_events_file(&plan))
        return parameters;
    plan.owner = plan.owner == RINGS_OURS ? RINGS_UNUSED : plan.owner;
    free(parameters);
    return NULL;
}

// Before the runtime parses its parameters, their defaults are nearly all that it has set.
static bool is_default_ring_setting(const void *place) {
    return *(const uint64_t *)place == OCAML_DEFAULT_RING_SETTING;
}

static void find_ring_setting(const void *in_runtime) {
    struct dl_phdr_info image = image_at(in_runtime);
    ring_setting = image_variable(&image, sizeof *ring_setting, is_default_ring_setting);
}

// Once the runtime has sized its rings, it keeps the setting only for Sys.runtime_parameters.
static void restore_ring_setting(void) {
    if (ring_setting && *ring_setting == size.setting)
        *ring_setting = size.users_setting;
}

static char *answer_while_starting(const char *name, char *actual, const void *caller) {
    static char *parameters;
    if (stage == BEFORE_START) {
        if (strcmp(name, "OCAMLRUNPARAM") != 0)
            return actual;
        stage = STARTING;
        find_ring_setting(caller);
        parameters = plan_rings();
        return parameters ? parameters : actual;
    }
    bool is_ours = plan.owner == RINGS_OURS;
    if (strcmp(name, OCAML_FOLDER_VARIABLE) == 0)
        return is_ours ? plan.stem : actual;
    if (strcmp(name, OCAML_PRESERVE_VARIABLE) == 0)
        return is_ours ? NULL : actual;
    if (strcmp(name, OCAML_START_VARIABLE) != 0)
        return actual;
    stage = STARTED;
    if (plan.owner == RINGS_UNUSED)
        return NULL;
    if (is_ours)
        restore_ring_setting();
    find_domains();
    return is_ours ? "1" : actual;
}

static char *answer(const char *name) {
    char *value = real_secure_getenv(name);
    int error = errno;
    if (stage != STARTED)
        value = answer_while_starting(name, value, __builtin_return_address(0));
    errno = error;
    return value;
}

void observe_through_events(struct ocaml_program program) {
    static const struct probe deaf = {.runtime = "ocaml"};
    plan.program = program;
    plan.is_named = program.has_cursor || program.is_bytecode;
    if (!hook_import(program.object, "secure_getenv", (void *)answer, &real_secure_getenv))
        probe_give_up(&deaf, "this build does not read its settings with secure_getenv");
}
