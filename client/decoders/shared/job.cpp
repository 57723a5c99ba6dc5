#include "client/decoders/shared/job.h"

#include "client/platform/confinement/confinement.h"
#include "client/platform/process.h"

#include <cstdio>

namespace sotto::decoders {
namespace {

/// With its libraries and the file.
constexpr qint64 DecoderMemory = qint64{1536} << 20;

void readOrExit(void* into, std::size_t size) {
    if (std::fread(into, 1, size, stdin) != size)
        std::_Exit(EXIT_FAILURE);
}

} // namespace

Job Job::take() {
    platform::prepareProcess();
    if (!platform::confine(DecoderMemory))
        std::_Exit(EXIT_FAILURE);
    Job job;
    readOrExit(&job.request, sizeof(job.request));
    job.file.resize(job.request.fileSize);
    readOrExit(job.file.data(), job.file.size());
    return job;
}

void Job::give(PieceHeader header, ByteView content) {
    char wanted = 0;
    readOrExit(&wanted, 1);
    header.size = content.size();
    if (std::fwrite(&header, sizeof(header), 1, stdout) != 1 ||
        (!content.isEmpty() && std::fwrite(content.data(), content.size(), 1, stdout) != 1) ||
        std::fflush(stdout) != 0)
        std::_Exit(EXIT_FAILURE);
}

QSize Job::fitted(QSize size) const {
    return size.scaled(size.boundedTo({request.width, request.height}), Qt::KeepAspectRatio)
        .expandedTo({1, 1});
}

} // namespace sotto::decoders
