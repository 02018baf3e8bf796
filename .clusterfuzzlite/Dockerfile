FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/gepard
WORKDIR $SRC/gepard
COPY .clusterfuzzlite/build.sh $SRC/
