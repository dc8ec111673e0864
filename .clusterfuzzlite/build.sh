#!/bin/bash
exec "$SRC/sprof42/fuzz/oss-fuzz-build"
