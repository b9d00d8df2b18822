#!/bin/sh
# Stands in for another system's C compiler, archiver and resource compiler while its Rust is
# type-checked. Nothing is linked, so the files that they are asked for only have to exist.
if [ "$1" = -V ]; then echo "Resource Converter"; fi
for word; do
  case $word in
    -Fo*) : >>"${word#-Fo}" ;;
    -out:*) : >>"${word#-out:}" ;;
    -*) ;;
    *.o | *.obj | *.a | *.lib) [ -e "$word" ] || : >"$word" ;;
  esac
done
