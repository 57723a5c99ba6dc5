#include "client/rsa/block_cipher.h"
#include "client/rsa/legacy_format.h"
#include "client/rsa/native_format.h"
#include "common/base/encoding.h"
#include "tests/fuzz/target.h"

namespace sotto::fuzz {
namespace {

using crypto::RsaKeyFile;

/// The first byte of an input. Anyone with the public key can encrypt any plaintext, so the last two do that
/// to a list of blocks, and reach what lies behind the padding check.
enum class RsaInput : std::uint8_t { File, KeyFile, NativeBlocks, LegacyBlocks };

constexpr qsizetype RsaPreambleSize = 12;
constexpr qsizetype RsaFileIdSize = 32;

std::variant<RsaKeyFile, crypto::KeyFileFault> readKey(ByteView pem) {
    return RsaKeyFile::read(pem, [] { return std::nullopt; });
}

class RsaRecipient {
public:
    QByteArrayList seeds() const {
        const QByteArray header = Writer().raw(QByteArray(32, 'i')).u16(0).raw(QByteArray(32, 0)).take();
        const QByteArray legacy = Writer().u32(0x00ABCDEF).u32(1).u64(20).raw("te").take();
        return {begin(RsaInput::File).raw(m_signed).take(),
                begin(RsaInput::File).raw(sample(u"rsa/legacy.rsa"_s)).take(),
                begin(RsaInput::KeyFile).raw(m_key.publicPem()).take(),
                begin(RsaInput::NativeBlocks).bytes(header).bytes("text").take(),
                begin(RsaInput::LegacyBlocks).bytes(legacy).bytes("xt").bytes(QByteArray(32, 'h')).take()};
    }

    void read(ByteView input) const {
        Reader reader(input);
        switch (static_cast<RsaInput>(reader.u8())) {
        case RsaInput::File: return decrypt(reader.rest());
        case RsaInput::KeyFile: std::ignore = readKey(reader.rest()); return;
        case RsaInput::NativeBlocks: return decrypt(encryptNative(reader));
        case RsaInput::LegacyBlocks: return decrypt(encryptLegacy(reader));
        }
    }

private:
    static Writer begin(RsaInput kind) { return std::move(Writer().u8(static_cast<std::uint8_t>(kind))); }

    QByteArray encrypted(crypto::OaepHash hash, ByteView block, ByteView label) const {
        rsa::BlockCipher cipher(provider(), m_key, hash, rsa::Direction::Encrypt);
        const auto labels = [label](std::uint64_t, bool) { return SecretBytes(label); };
        return cipher.run({block.first(std::min(block.size(), cipher.capacity()))}, labels)
            ->view()
            .toByteArray();
    }

    QByteArray encryptNative(Reader& blocks) const {
        const QByteArray preamble = m_signed.first(RsaPreambleSize);
        const QByteArray header = blocks.bytes().toByteArray();
        QByteArray file = preamble + encrypted(crypto::OaepHash::Sha256, header, preamble);
        for (std::uint64_t index = 1; blocks.remaining() > 0; ++index) {
            const ByteView block = blocks.bytes();
            Writer label;
            label.raw(preamble).raw(header.left(RsaFileIdSize)).u64(index).flag(blocks.remaining() == 0);
            file += encrypted(crypto::OaepHash::Sha256, block, label.take());
        }
        return file;
    }

    QByteArray encryptLegacy(Reader& blocks) const {
        QByteArray file;
        while (blocks.remaining() > 0)
            file += encrypted(crypto::OaepHash::Sha1, blocks.bytes(), {});
        return file;
    }

    void decrypt(ByteView file) const {
        const auto run = [&](const auto& format) {
            rsa::Input input(fileWith(file), u"the input"_s);
            return static_cast<bool>(format({provider(), m_key, input, [](ByteView) { return Result<>(); }}));
        };
        if (!file.startsWith(rsa::native::Magic)) {
            run([](const rsa::Job& job) { return rsa::legacy::decrypt(job); });
            return;
        }
        run([](const rsa::Job& job) { return rsa::native::decrypt(job, nullptr); });
        const bool verified = run([this](const rsa::Job& job) { return rsa::native::decrypt(job, &m_key); });
        expect(verified == (file == m_signed), "the file that was signed verifies, and no other");
    }

    RsaKeyFile m_key = std::get<RsaKeyFile>(readKey(sample(u"rsa/key.pem"_s)));
    QByteArray m_signed = sample(u"rsa/signed.rsa"_s);
};

} // namespace

Target rsaFilesTarget() {
    const auto recipient = std::make_shared<const RsaRecipient>();
    return {recipient->seeds(), [recipient](ByteView input) { recipient->read(input); }};
}

} // namespace sotto::fuzz
