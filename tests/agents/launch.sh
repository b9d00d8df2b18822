#!/bin/sh
# Linked into a scratch home as bin/claude. Notes how it was called, then runs the pinned Claude
# Code with that home, and with none of the machine's variables.
home=${0%/bin/*}
echo $$ >> "$home/pids"
printf '%s\n' "$@" >> "$home/arguments"
env > "$home/environment"
for name in $(env | sed -n 's/^\([A-Za-z_][A-Za-z0-9_]*\)=.*/\1/p'); do
    case $name in
        ANTHROPIC_* | CLAUDE_CODE_* | ENABLE_* | DISABLE_* | PATH) ;;
        *) unset "$name" ;;
    esac
done
# Whatever a test forgets to set, only the loopback model is called.
export HOME="$home" TMPDIR="$home" CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
export ANTHROPIC_BASE_URL="${ANTHROPIC_BASE_URL:-$(cat "$home/model-url")}"
exec "$home/installed" "$@"
