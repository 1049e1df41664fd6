#!/bin/sh
# The go command, but a build for another platform only copies a stand-in, as
# compiling its standard library would take a minute.
if [ "$1 $2" = "build -o" ] && [ -e "$STAND_INS/$GOOS-$GOARCH" ]; then
	exec cp "$STAND_INS/$GOOS-$GOARCH" "$3"
fi
exec "$REAL_GO" "$@"
