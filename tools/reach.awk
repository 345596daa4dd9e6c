# For each STEP_KEY(function, ...) in the sources, prints all that the function's file can reach:
#     function library=version,... file...
# The arguments are the sources, "embedded:", and the embedded files. `libraries` holds words
# "name=version", where the name is a part of the path of the library's headers.
#
# A file reaches the headers that it includes, and each source that defines a name that it uses.
# That is read from the text, not from object files, whose symbols change with the compiler's flags.
# It relies on a definition starting in the first column; tests/cache/test_identity.py checks the
# result against the linker's view. Code that reads embedded files reaches those of its own top
# folders.

function die(message) {
    print "tools/reach.awk: " message | "cat >&2"
    exit 1
}

function is_readable(path,    line, status) {
    status = (getline line <path)
    close(path)
    return status >= 0
}

function top_folder(path) {
    return substr(path, 1, index(path, "/"))
}

# The line without its comments and literals.
function code_of(line,    code, end) {
    while (1) {
        if (in_comment) {
            if (!(end = index(line, "*/")))
                return code
            line = substr(line, end + 2)
        }
        in_comment = 0
        if (!match(line, /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|\/\*|\/\/.*/))
            return code line
        code = code substr(line, 1, RSTART - 1) " "
        in_comment = substr(line, RSTART, 2) == "/*"
        line = substr(line, RSTART + RLENGTH)
    }
}

function note_include(file, line,    part, path) {
    split(line, part, /["<>]/)
    if (line ~ /</) {
        system_headers[file] = system_headers[file] " " part[2]
        return
    }
    path = file
    sub(/[^\/]*$/, part[2], path)
    if (!(part[2] in known) && is_readable(path))
        part[2] = path
    includes[file] = includes[file] " " part[2]
    add_file(part[2])
}

function note_uses(file, code,    word, count, i) {
    count = split(code, word, /[^A-Za-z0-9_]+/)
    for (i = 1; i <= count; i++) {
        if ((file, word[i]) in used)
            continue
        used[file, word[i]]
        uses[file] = uses[file] " " word[i]
    }
}

function note_definition(file, code,    name) {
    gsub(/__attribute__\(\([^ ]*\)\) */, "", code)
    if (code !~ /^[A-Za-z_]/ || code ~ /^(typedef |using |enum [{]|_?[Ss]tatic_assert)/)
        return
    if (!match(code, /[A-Za-z0-9_]+([[(;]| =)/))
        return
    name = substr(code, RSTART, RLENGTH)
    sub(/[^A-Za-z0-9_].*/, "", name)
    if (file ~ /\.h$/)
        declarer[name] = declarations[name]++ ? "" : file
    else if (code ~ /^static /)
        private[file, name]
    else
        definers[name] = definers[name] " " file
}

function note_steps(file, text,    name) {
    while (match(text, /STEP_KEY\( *[A-Za-z0-9_]+/)) {
        name = substr(text, RSTART + 9, RLENGTH - 9)
        text = substr(text, RSTART + RLENGTH)
        sub(/^ */, "", name)
        if (!(name in roots))
            steps[++step_count] = name
        roots[name] = roots[name] ((file, name) in private ? " " file : "")
    }
}

# In a header, only macros and what is in braces use a name: a prototype links nothing.
function read_file(file,    line, code, status, depth, in_directive, keys) {
    while ((status = (getline line <file)) > 0) {
        if (!in_comment && line ~ /^ *# *include *["<]/) {
            note_include(file, line)
            continue
        }
        code = code_of(line)
        in_directive = in_directive || code ~ /^ *#/
        depth += gsub(/[{]/, "{", code)
        if (file !~ /\.h$/ || depth > 0 || in_directive)
            note_uses(file, code)
        depth -= gsub(/[}]/, "}", code)
        note_definition(file, code)
        if (code !~ /define STEP_KEY/ && (file, "STEP_KEY") in used)
            keys = keys code
        in_directive = in_directive && code ~ /\\$/
    }
    if (status < 0)
        die("cannot read " file)
    close(file)
    note_steps(file, keys)
}

function add_file(file) {
    if (!(file in known))
        files[++file_count] = file
    known[file]
}

function reach(list,    file, count, i) {
    count = split(list, file, " ")
    for (i = 1; i <= count; i++)
        if (!(file[i] in reached)) {
            reached[file[i]]
            queue[++queue_end] = file[i]
        }
}

# `reached` and `queue` become all that `list` leads to.
function walk(list, graph,    i) {
    split("", reached)
    queue_end = 0
    reach(list)
    for (i = 1; i <= queue_end; i++)
        reach(graph[queue[i]])
}

# A source may use a name for something of its own, if it does not see the header that declares it.
function means_global(file, name) {
    if ((file, name) in private)
        return 0
    return file ~ /\.h$/ || declarer[name] == "" || declarer[name] in reached
}

function find_edges(file,    name, count, i) {
    walk(file, includes)
    edges[file] = includes[file]
    count = split(uses[file], name, " ")
    for (i = 1; i <= count; i++)
        if (name[i] in definers && means_global(file, name[i]))
            edges[file] = edges[file] definers[name[i]]
}

function print_step(step,    folders, headers, embeds, library, count, list, i) {
    walk(roots[step] (step in definers ? definers[step] : ""), edges)
    if (!queue_end)
        die("no source defines the step " step)
    for (i = 1; i <= queue_end; i++) {
        folders[top_folder(queue[i])]
        headers = headers system_headers[queue[i]]
        embeds = embeds || (queue[i], "EMBEDDED_FILES") in used
    }
    list = step " libraries"
    count = split(libraries, library, " ")
    for (i = 1; i <= count; i++)
        if (index(headers, substr(library[i], 1, index(library[i], "=") - 1)))
            list = list "," library[i]
    for (i = 1; i <= queue_end; i++)
        list = list " " queue[i]
    for (i = 1; embeds && i <= embedded_count; i++)
        if (top_folder(embedded[i]) in folders)
            list = list " " embedded[i]
    print list
}

BEGIN {
    for (n = 1; n < ARGC && ARGV[n] != "embedded:"; n++)
        add_file(ARGV[n])
    while (++n < ARGC)
        embedded[++embedded_count] = ARGV[n]
    for (n = 1; n <= file_count; n++)
        read_file(files[n])
    for (n = 1; n <= file_count; n++)
        find_edges(files[n])
    for (n = 1; n <= step_count; n++)
        print_step(steps[n])
}
