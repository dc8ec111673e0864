FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY . $SRC/sprof42
WORKDIR $SRC/sprof42
RUN ci/install build static
COPY .clusterfuzzlite/build.sh $SRC/
