# Skirmish's server with its browser build. The example's go.mod points at the clone that it is
# in, so build from the repository's root:
#
#   docker build -f examples/skirmish/deploy/Dockerfile -t skirmish:1 .

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY examples/skirmish/go.mod examples/skirmish/go.sum examples/skirmish/
RUN go -C examples/skirmish mod download
COPY . .
WORKDIR /src/examples/skirmish
ENV CGO_ENABLED=0 GOFLAGS="-trimpath -buildvcs=false"
RUN go run ./cmd/buildweb /out/dist && go build -o /out/server ./cmd/server

FROM scratch
COPY --from=build /out /app
USER 65532:65532
EXPOSE 7000/tcp 7000/udp
ENTRYPOINT ["/app/server", "-listen", "0.0.0.0:7000", "-web", "/app/dist"]
