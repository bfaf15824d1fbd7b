#include "cli/reporting.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/style.h"
#include "core/clock.h"
#include "output/budget.h"
#include "output/json.h"
#include "system/memory.h"
#include "system/terminal.h"

static struct reporting *reporting_of(struct run_listener *listener) {
    return (struct reporting *)((char *)listener - offsetof(struct reporting, listener));
}

static void begin_outputs(struct reporting *reporting) {
    if (reporting->begun)
        return;
    reporting->begun = true;
    for (size_t i = 0; i < reporting->output_count; i++) {
        struct output *output = &reporting->outputs[i];
        destination_begin(&output->destination);
        if (output->format->begin)
            output->format->begin(output);
    }
}

static void pass_event(struct run_listener *listener, const struct run_process *process,
                       const struct gcs_event *event) {
    struct reporting *reporting = reporting_of(listener);
    begin_outputs(reporting);
    for (size_t i = 0; i < reporting->streaming_count; i++) {
        struct output *output = reporting->streaming[i];
        output->format->event(output, process, event);
        destination_check(&output->destination);
    }
    // With nothing to stream, a log of millions of events need not come this way again.
    if (reporting->streaming_count == 0)
        reporting->run->listener = NULL;
}

static int64_t refresh_outputs(struct audience *audience) {
    struct reporting *reporting = (struct reporting *)audience;
    int64_t now = gcs_now();
    int64_t due = INT64_MAX;
    bool updated = false;
    for (size_t i = 0; i < reporting->streaming_count && reporting->begun; i++) {
        struct output *output = reporting->streaming[i];
        if (output->format->refresh && now >= output->next_refresh) {
            if (!updated)
                run_update_reports(reporting->run);
            updated = true;
            output->format->refresh(output, reporting->run);
            output->next_refresh = next_tick(now, output->format->refresh_interval);
        }
        if (output->format->refresh)
            due = gcs_min(due, output->next_refresh);
        destination_flush(&output->destination);
    }
    return due - now;
}

static void prepare_to_report(struct reporting *reporting) {
    begin_outputs(reporting);
    run_update_reports(reporting->run);
    for (size_t i = 0; i < reporting->output_count; i++)
        if (reporting->outputs[i].format->make_way)
            reporting->outputs[i].format->make_way(&reporting->outputs[i]);
}

static void print_report_so_far(struct audience *audience) {
    struct reporting *reporting = (struct reporting *)audience;
    prepare_to_report(reporting);
    struct text_settings settings = reporting->text;
    settings.report = true;
    struct output *output = &reporting->outputs[0];
    output->text = &settings;
    output->format->report(output, reporting->run);
    output->text = &reporting->text;
    // Another report will follow this one.
    if (settings.layout == gcs_layouts)
        fputc('\n', output->destination.file);
    destination_flush(&output->destination);
}

bool reporting_writes_to(const struct reporting *reporting, const struct stat *file) {
    for (size_t i = 0; i < reporting->output_count; i++)
        if (destination_is_file(&reporting->outputs[i].destination, file))
            return true;
    return false;
}

static bool add_output(struct reporting *reporting, const struct output_format *format,
                       struct destination destination, struct problem *problem) {
    bool clashes = !destination.is_standard && reporting_writes_to(reporting, &destination.status);
    struct output *output = &reporting->outputs[reporting->output_count++];
    *output =
        (struct output){.format = format, .destination = destination, .text = &reporting->text};
    reporting->run->sink.wants_spans |= format->wants_spans;
    reporting->run->wants_utilisation |= format->wants_utilisation;
    if (clashes)
        return fail(problem, "two outputs would go to %s", destination.path);
    if (format->is_binary && isatty(fileno(destination.file)))
        return fail(problem, "what --%s writes is not text, so it cannot go to a terminal",
                    format->option);
    return !format->replaces_file || destination_plan_versions(&output->destination, problem);
}

static bool fail_on_layout(const char *name, struct problem *problem) {
    char names[256] = "";
    size_t used = 0;
    for (const struct gcs_layout *layout = gcs_layouts; layout->name; layout++)
        used += (size_t)snprintf(names + used, sizeof names - used, " %s", layout->name);
    return fail(problem, "there is no layout '%s'; there are:%s", name, names);
}

static bool open_text(struct reporting *reporting, const struct arguments *arguments,
                      FILE *text_stream, struct problem *problem) {
    const char *layout = option_value(arguments, "layout");
    const char *path = option_value(arguments, "output");
    bool appends = option_given(arguments, "append");
    reporting->text = (struct text_settings){
        .layout = layout ? gcs_layout_find(layout) : gcs_layouts,
        .report = !option_given(arguments, "quiet"),
        .every_process = option_given(arguments, "all"),
        .every_collection = option_given(arguments, "events"),
    };
    if (!reporting->text.layout)
        return fail_on_layout(layout, problem);
    if (appends && !path)
        return fail(problem, "-a needs -o FILE");
    struct destination destination;
    if (!path)
        destination_use_standard(&destination, text_stream);
    else if (!destination_open(&destination, path, appends, problem))
        return false;
    return add_output(reporting, &text_format, destination, problem);
}

static bool open_formats(struct reporting *reporting, const struct arguments *arguments,
                         struct problem *problem) {
    for (size_t i = 0; i < arguments->option_count; i++)
        for (const struct output_format *const *format = output_formats; *format; format++) {
            const struct given_option *option = &arguments->options[i];
            struct destination destination;
            if (strcmp(option->name, (*format)->option) == 0 &&
                !(destination_open(&destination, option->value, false, problem) &&
                  add_output(reporting, *format, destination, problem)))
                return false;
        }
    return true;
}

// Text in the middle of a format would spoil it, so the text gives way to stderr.
static bool share_stdout(struct reporting *reporting, const struct arguments *arguments,
                         struct problem *problem) {
    struct destination *text = &reporting->outputs[0].destination;
    size_t users = 0;
    for (size_t i = 1; i < reporting->output_count; i++)
        users += reporting->outputs[i].destination.file == stdout;
    if (users > 0 && text->file == stdout && !option_given(arguments, "output"))
        destination_use_standard(text, stderr);
    return users + (text->file == stdout) <= 1 ||
           fail(problem, "two outputs would go to standard output");
}

static bool parse_budgets(struct reporting *reporting, const struct arguments *arguments,
                          struct problem *problem) {
    reporting->budgets = allocate(arguments->option_count, sizeof *reporting->budgets);
    reporting->error_style = style_for(arguments, stderr);
    reporting->run->wants_utilisation |= option_given(arguments, "budget");
    for (size_t i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].name, "budget") == 0 &&
            !budget_parse(&reporting->budgets[reporting->budget_count++],
                          arguments->options[i].value, problem))
            return false;
    return true;
}

static bool meets_budgets(const struct reporting *reporting) {
    json_t *report = reporting->budget_count > 0 ? json_of_run(reporting->run) : NULL;
    bool met = true;
    for (size_t i = 0; i < reporting->budget_count; i++) {
        size_t count = 0;
        struct budget_remark *remarks = budget_check(&reporting->budgets[i], report, &count);
        print_budget_remarks(stderr, remarks, count, reporting->error_style);
        for (size_t j = 0; j < count; j++)
            met &= !breaks_budget(&remarks[j]);
        free(remarks);
    }
    json_decref(report);
    return met;
}

bool reporting_open(struct reporting *reporting, const struct arguments *arguments,
                    FILE *text_stream, struct problem *problem) {
    size_t most = arguments->option_count + 2; // the text and the live view too
    *reporting = (struct reporting){.listener = {pass_event},
                                    .run = run_new(),
                                    .outputs = allocate(most, sizeof(struct output)),
                                    .streaming = allocate(most, sizeof(struct output *))};
    reporting->audience = (struct audience){
        .sink = &reporting->run->sink, .idle = refresh_outputs, .report_now = print_report_so_far};
    reporting->run->listener = &reporting->listener;
    if (!parse_budgets(reporting, arguments, problem) ||
        !open_text(reporting, arguments, text_stream, problem) ||
        !open_formats(reporting, arguments, problem) ||
        !share_stdout(reporting, arguments, problem))
        return false;
    struct text_settings *text = &reporting->text;
    text->style = style_for(arguments, reporting->outputs[0].destination.file);
    bool text_streams = text->every_collection || text->layout->print_collection;
    for (size_t i = text_streams ? 0 : 1; i < reporting->output_count; i++)
        if (reporting->outputs[i].format->event)
            reporting->streaming[reporting->streaming_count++] = &reporting->outputs[i];
    reporting->audience.is_patient = reporting->streaming_count == 0;
    return true;
}

void reporting_show_live_view(struct reporting *reporting) {
    const struct destination *text = &reporting->outputs[0].destination;
    bool text_streams =
        reporting->streaming_count > 0 && reporting->streaming[0] == reporting->outputs;
    if (!reporting->text.report || text_streams || !text->is_standard ||
        !takes_terminal_codes(text->file))
        return;
    struct output *view = &reporting->outputs[reporting->output_count++];
    *view = (struct output){.format = &live_format, .destination = *text, .text = &reporting->text};
    reporting->streaming[reporting->streaming_count++] = view;
    reporting->audience.is_patient = false;
}

int reporting_close(struct reporting *reporting, struct problem *problem) {
    bool reports = !has_failed(problem);
    if (reports)
        prepare_to_report(reporting);
    for (size_t i = 0; i < reporting->output_count; i++) {
        struct output *output = &reporting->outputs[i];
        if (reports && output->format->report)
            output->format->report(output, reporting->run);
        if (reporting->begun && output->format->end)
            output->format->end(output);
        destination_close(&output->destination, problem);
    }
    bool broken = reports && !meets_budgets(reporting);
    free(reporting->budgets);
    free(reporting->outputs);
    free(reporting->streaming);
    run_free(reporting->run);
    return has_failed(problem) ? STATUS_ERROR : broken ? STATUS_BUDGET_BROKEN : 0;
}
