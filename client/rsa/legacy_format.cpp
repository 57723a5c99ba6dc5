#include "client/rsa/legacy_format.h"

#include "client/rsa/failures.h"
#include "client/rsa/pipeline.h"
#include "common/base/encoding.h"
#include "common/crypto/sha256_stream.h"

namespace sotto::rsa::legacy {
namespace {

constexpr std::uint32_t Mark = 0x00ABCDEF;
constexpr std::uint32_t FormatVersion = 1;
constexpr qsizetype HeaderSize = 16;

SecretBytes noLabel(std::uint64_t /*index*/, bool /*last*/) {
    return {};
}

class Encryption {
public:
    Encryption(const Job& job, BlockCipher& cipher, Input::Piece head)
        : m_job(job), m_cipher(cipher), m_head(std::move(head)) {}

    Result<> run() {
        const std::optional<qint64> size = m_head.last ? m_job.input.position() : m_job.input.size();
        if (auto written = size ? writeKnown(*size) : writeSpooled(); !written)
            return written;
        return m_job.output(m_cipher.run({m_hash->digest()}, noLabel)->view());
    }

private:
    Result<> writeKnown(qint64 size) {
        if (auto written = writeFirstBlock(size); !written || m_head.last)
            return written;
        if (const auto rest = runPipeline(m_job, m_cipher, noLabel, 0, resultsTo(m_write)); !rest)
            return rest.error();
        if (m_job.input.position() != size)
            return failure::changedWhileRead(m_job.input.name());
        return {};
    }

    /// The first block states the length, so the others wait, already encrypted, until the pipe ends.
    Result<> writeSpooled() {
        auto spool = Spool::create();
        if (!spool)
            return spool.error();
        const BatchSink toSpool = [&](ByteView, ByteView blocks) { return spool->write(blocks); };
        if (const auto rest = runPipeline(m_job, m_cipher, noLabel, 0, toSpool); !rest)
            return rest.error();
        auto blocks = std::move(*spool).replay(u"a temporary file"_s);
        if (!blocks)
            return blocks.error();
        if (auto written = writeFirstBlock(m_job.input.position()); !written)
            return written;
        return copyRest(*blocks, 0, m_write);
    }

    Result<> writeFirstBlock(qint64 size) {
        const QByteArray first =
            Writer().u32(Mark).u32(FormatVersion).u64(size + HeaderSize).raw(m_head.bytes).take();
        return m_write(m_cipher.run({first}, noLabel)->view());
    }

    const Job& m_job;
    BlockCipher& m_cipher;
    /// The plaintext that shares the first block with the header.
    const Input::Piece m_head;
    const std::unique_ptr<crypto::Sha256Stream> m_hash = m_job.provider.sha256Stream();
    const Sink m_write = [this](ByteView blocks) {
        m_hash->add(blocks);
        return m_job.output(blocks);
    };
};

/// Decrypts the blocks between the first and the digest. rsaenc may end them with an empty one.
Result<> decryptMiddle(const Job& job, BlockCipher& cipher, const BatchSink& sink) {
    const auto ahead = job.input.peek(cipher.blockSize() + 1);
    if (!ahead)
        return ahead.error();
    if (ahead->size() <= cipher.blockSize())
        return {};
    if (const auto next = runPipeline(job, cipher, noLabel, cipher.blockSize(), sink); !next)
        return next.error();
    return {};
}

Result<> checkDigest(const Job& job, BlockCipher& cipher, const crypto::Digest& expected) {
    const auto block = job.input.take(cipher.blockSize());
    if (!block)
        return block.error();
    const auto digest = cipher.run({block->bytes}, noLabel);
    if (!digest || digest->view() != expected.view())
        return failure::damaged(job.input.name());
    return {};
}

} // namespace

Result<> encrypt(const Job& job) {
    BlockCipher cipher(job.provider, job.key, crypto::OaepHash::Sha1, Direction::Encrypt);
    auto head = job.input.take(cipher.capacity() - HeaderSize);
    if (!head)
        return head.error();
    return Encryption(job, cipher, *std::move(head)).run();
}

Result<> decrypt(const Job& job) {
    BlockCipher cipher(job.provider, job.key, crypto::OaepHash::Sha1, Direction::Decrypt);
    const auto block = job.input.take(cipher.blockSize());
    if (!block)
        return block.error();
    const SecretBytes first = cipher.run({block->bytes}, noLabel).value_or(SecretBytes());
    Reader reader(first.view());
    const bool recognised = reader.u32() == Mark && reader.u32() == FormatVersion;
    const std::uint64_t total = reader.u64();
    if (!recognised || total < HeaderSize)
        return failure::notRecognised(job.input.name());

    std::uint64_t owed = total - HeaderSize;
    const auto hash = job.provider.sha256Stream();
    const BatchSink counted = [&](ByteView blocks, ByteView plaintext) -> Result<> {
        hash->add(blocks);
        if (std::cmp_greater(plaintext.size(), owed))
            return failure::damaged(job.input.name());
        owed -= plaintext.size();
        return job.output(plaintext);
    };
    if (auto written = counted(block->bytes, reader.rest()); !written)
        return written;
    if (auto written = decryptMiddle(job, cipher, counted); !written)
        return written;
    if (owed > 0)
        return failure::damaged(job.input.name());
    return checkDigest(job, cipher, hash->digest());
}

} // namespace sotto::rsa::legacy
