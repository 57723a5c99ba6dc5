#pragma once

// The requests and the frame of docs/developers/protocol/files.md.

#include "common/protocol/json.h"

#include <algorithm>

namespace sotto::protocol {

namespace op {
inline constexpr auto FileLimits = "file_limits"_L1;
inline constexpr auto PutFile = "put_file"_L1;
inline constexpr auto SyncFile = "sync_file"_L1;
inline constexpr auto GetFile = "get_file"_L1;
inline constexpr auto DeleteFile = "delete_file"_L1;
inline constexpr auto ListFiles = "list_files"_L1;
inline constexpr auto HoldFile = "hold_file"_L1;
inline constexpr auto ReleaseFile = "release_file"_L1;
} // namespace op

/// Random, and all that a member needs to download the file.
using FileId = FixedBytes<16, struct FileRole>;

inline constexpr qint64 MaxChunksPerGet = 16;
/// On one connection.
inline constexpr qsizetype MaxOpenUploads = 8;
inline constexpr qsizetype MaxFilesPerPage = 1000;
/// The accounts that one `hold_file` names.
inline constexpr qsizetype MaxFileReaders = 500;

/// How a file of `size` plaintext bytes is cut into chunks.
struct FileLayout {
    static constexpr qint64 PlainChunk = qint64{64} * 1024;
    static constexpr qint64 Tag = 16;
    static constexpr qint64 SealedChunk = PlainChunk + Tag;
    /// Keeps every index within 32 bits, whatever limit an admin sets.
    static constexpr qint64 MaxSize = PlainChunk << 31U;

    qint64 size = 0;

    constexpr qint64 chunks() const { return std::max<qint64>(1, (size + PlainChunk - 1) / PlainChunk); }
    constexpr qint64 sealedSize() const { return size + (chunks() * Tag); }
    constexpr qint64 plainLength(qint64 index) const {
        return std::min(PlainChunk, size - (index * PlainChunk));
    }
    constexpr qint64 sealedLength(qint64 index) const { return plainLength(index) + Tag; }
};

struct ChunkFrame {
    static constexpr qsizetype HeaderSize = FileId::Size + 4;

    FileId file;
    std::uint32_t index = 0;
    ByteView sealed;

    /// The whole frame.
    QByteArray encode() const {
        Writer writer = beginFrame(FrameType::Chunk, HeaderSize + sealed.size());
        return writer.raw(file.view()).u32(index).raw(sealed).take();
    }

    /// `sealed` points into `body`.
    static std::optional<ChunkFrame> parse(ByteView body) {
        if (body.size() < HeaderSize + FileLayout::Tag || body.size() > HeaderSize + FileLayout::SealedChunk)
            return std::nullopt;
        Reader reader(body);
        return ChunkFrame{reader.fixed<FileId>(), reader.u32(), body.sliced(HeaderSize)};
    }
};

} // namespace sotto::protocol
