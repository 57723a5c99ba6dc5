#include "client/rsa/native_format.h"

#include "client/rsa/failures.h"
#include "client/rsa/pipeline.h"
#include "common/base/encoding.h"
#include "common/crypto/sha256_stream.h"

namespace sotto::rsa::native {
namespace {

using crypto::Digest;
using crypto::RsaKeyFile;
using FileId = Secret<32, struct FileIdRole>;

constexpr std::uint16_t Version = 1;
constexpr qsizetype PreambleSize = Magic.size() + 4;
constexpr ByteView SignatureContext = "sotto-rsa signature 1";

/// The plaintext of block 0.
struct Header {
    FileId id;
    /// Both are zero in a file without a signature.
    std::uint16_t signatureSize = 0;
    Digest signer;

    bool isSigned() const { return signatureSize > 0; }

    SecretBytes encode() const { return SecretWriter().raw(id.view()).u16(signatureSize).raw(signer).take(); }

    static std::optional<Header> parse(ByteView bytes) {
        Reader reader(bytes);
        Header header{reader.secret<FileId>(), reader.u16(), reader.fixed<Digest>()};
        if (!reader.finished() || header.signatureSize > RsaKeyFile::MaxBits / 8)
            return std::nullopt;
        return header;
    }
};

QByteArray preambleFor(const RsaKeyFile& recipient) {
    return Writer().raw(Magic).u16(Version).u16(static_cast<std::uint16_t>(recipient.bits())).take();
}

Labels headerLabel(const RsaKeyFile& recipient) {
    return
        [preamble = preambleFor(recipient)](std::uint64_t, bool) { return SecretBytes(ByteView(preamble)); };
}

/// `endsFile` is whether the blocks that get these labels are the last in the file.
Labels labelsOf(const RsaKeyFile& recipient, const Header& header, bool endsFile) {
    return [preamble = preambleFor(recipient), &header, endsFile](std::uint64_t index, bool last) {
        return SecretWriter(64).raw(preamble).raw(header.id.view()).u64(index).flag(last && endsFile).take();
    };
}

Digest fingerprint(const Job& job, const RsaKeyFile& key) {
    return job.provider.sha256({key.publicDer()});
}

/// The secret id proves that the signer made these blocks, and did not just find them.
SecretBytes signedStatement(const Job& job, const Header& header, const Digest& dataBlocks) {
    return SecretWriter(192)
        .bytes(SignatureContext)
        .raw(fingerprint(job, job.key))
        .raw(header.encode().view())
        .raw(dataBlocks)
        .take();
}

Result<Header> readHeader(const Job& job, BlockCipher& cipher) {
    const QString& name = job.input.name();
    const auto start = job.input.take(PreambleSize + cipher.blockSize());
    if (!start)
        return start.error();
    Reader reader(start->bytes);
    const bool ours = reader.raw(Magic.size()) == Magic;
    const std::uint16_t version = reader.u16();
    const int bits = reader.u16();
    if (ours && version > Version)
        return failure::newerFormat(name);
    if (!ours || version != Version || bits < RsaKeyFile::MinBits || bits > RsaKeyFile::MaxBits)
        return failure::damaged(name);
    if (bits != job.key.bits())
        return failure::otherKeySize(name, bits, job.key.bits());
    if (start->last)
        return failure::damaged(name);

    const auto opened = cipher.run({reader.rest()}, headerLabel(job.key));
    auto header = opened ? Header::parse(opened->view()) : std::nullopt;
    if (!header)
        return failure::notOpened(name);
    return *std::move(header);
}

/// The bytes that the signature's blocks take in the file.
qsizetype trailerSize(const Header& header, const BlockCipher& cipher) {
    return header.isSigned() ? blocksFor(header.signatureSize, cipher.capacity()) * cipher.blockSize() : 0;
}

/// The input stands before its last trailerSize() bytes, whose first block has `index`.
Result<SecretBytes> readSignature(const Job& job, BlockCipher& cipher, const Header& header,
                                  std::uint64_t index) {
    const auto trailer = job.input.take(trailerSize(header, cipher));
    if (!trailer)
        return trailer.error();
    auto signature = cipher.run({trailer->bytes, index}, labelsOf(job.key, header, true));
    if (!signature || signature->size() != header.signatureSize)
        return failure::damaged(job.input.name());
    return *std::move(signature);
}

/// Reads to the end, and back to where the input stood. Should the file change before it is read again, its
/// blocks do not open: to make one takes the file id, which only signer and recipient have.
Result<> verify(const Job& job, BlockCipher& cipher, const Header& header, const RsaKeyFile& signer) {
    Input& input = job.input;
    if (!header.isSigned())
        return failure::notSigned(input.name());
    if (header.signer != fingerprint(job, signer))
        return failure::otherSigner(input.name());
    if (auto seekable = input.makeSeekable(); !seekable)
        return seekable;

    const qint64 start = input.position();
    const auto hash = job.provider.sha256Stream();
    const Sink toHash = [&](ByteView blocks) -> Result<> {
        hash->add(blocks);
        return {};
    };
    if (auto hashed = copyRest(input, trailerSize(header, cipher), toHash); !hashed)
        return hashed;
    const auto signature =
        readSignature(job, cipher, header, 1 + ((input.position() - start) / cipher.blockSize()));
    if (!signature)
        return signature.error();
    if (!job.provider.rsaVerifier(signer)->verify(signedStatement(job, header, hash->digest()).view(),
                                                  signature->view()))
        return failure::badSignature(input.name());
    return input.seek(start);
}

} // namespace

Result<> encrypt(const Job& job, const RsaKeyFile* signer) {
    BlockCipher cipher(job.provider, job.key, crypto::OaepHash::Sha256, Direction::Encrypt);
    Header header;
    job.provider.random(header.id.writable());
    if (signer != nullptr) {
        header.signatureSize = static_cast<std::uint16_t>(signer->blockSize());
        header.signer = fingerprint(job, *signer);
    }
    const SecretBytes first = *cipher.run({header.encode().view()}, headerLabel(job.key));
    if (auto written = job.output(preambleFor(job.key).append(first.view())); !written)
        return written;

    const auto hash = job.provider.sha256Stream();
    const auto next = runPipeline(job, cipher, labelsOf(job.key, header, !header.isSigned()), 0,
                                  [&](ByteView, ByteView blocks) {
                                      if (header.isSigned())
                                          hash->add(blocks);
                                      return job.output(blocks);
                                  });
    if (!next)
        return next.error();
    if (signer == nullptr)
        return {};
    const QByteArray signature =
        job.provider.rsaSigner(*signer)->sign(signedStatement(job, header, hash->digest()).view());
    return job.output(cipher.run({signature, *next}, labelsOf(job.key, header, true))->view());
}

Result<Signature> decrypt(const Job& job, const RsaKeyFile* signer) {
    BlockCipher cipher(job.provider, job.key, crypto::OaepHash::Sha256, Direction::Decrypt);
    const auto header = readHeader(job, cipher);
    if (!header)
        return header.error();
    if (signer != nullptr) {
        if (const auto verified = verify(job, cipher, *header, *signer); !verified)
            return verified.error();
    }
    const auto next = runPipeline(job, cipher, labelsOf(job.key, *header, !header->isSigned()),
                                  trailerSize(*header, cipher), resultsTo(job.output));
    if (!next)
        return next.error();
    if (!header->isSigned())
        return Signature::None;
    // Only the signature's last block shows that the file is whole.
    if (const auto signature = readSignature(job, cipher, *header, *next); !signature)
        return signature.error();
    return signer != nullptr ? Signature::Verified : Signature::Unchecked;
}

} // namespace sotto::rsa::native
