# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

# Syntax trees are many small containers, so this collects more often than most programs.
parse='import ast, glob, os
for path in glob.glob(os.path.dirname(os.__file__) + "/*.py"):
    ast.parse(open(path, "rb").read())'

for python in /usr/bin/python3 "$RUNTIMES/python-3.14/bin/python3"; do
    have python "$python" || continue
    name="python $("$python" -c 'import platform; print(platform.python_version())')"
    overhead "$name: parsing its own library" 11 "$python" -c "$parse"
    instead_of gc.set_debug 3 "$python" -c "import gc; gc.set_debug(gc.DEBUG_STATS); $parse" ::: \
        "$python" -c "$parse"
done
