#!/bin/sh
exec "$FAKE_PROGRAM" "$@"
