#!/bin/sh
# Linked into a scratch home as bin/claude or bin/acp. Notes how it was called, then runs the pinned
# Claude Code or its ACP adapter with that home, and with none of the machine's variables.
home=${0%/bin/*}
echo $$ >> "$home/pids"
printf '%s\n' "$@" >> "$home/arguments"
env > "$home/environment"
for name in $(env | sed -n 's/^\([A-Za-z_][A-Za-z0-9_]*\)=.*/\1/p'); do
    case $name in
        ANTHROPIC_* | CLAUDE_CODE_* | ENABLE_* | DISABLE_* | PATH) ;;
        CLAUDE_BASH_* | SLACK_RADAR_SESSION | SLACK_RADAR_FAMILY | GIT_AUTHOR_* | GIT_COMMITTER_*) ;;
        *) unset "$name" ;;
    esac
done
# Whatever a test forgets to set, only the loopback model is called.
export HOME="$home" TMPDIR="$home" CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
export ANTHROPIC_BASE_URL="${ANTHROPIC_BASE_URL:-$(cat "$home/model-url")}"
if [ "${0##*/}" = acp ]; then
    export CLAUDE_CODE_EXECUTABLE="$home/installed"
    exec "$home/node" "$home/adapter" "$@"
fi
exec "$home/installed" "$@"
