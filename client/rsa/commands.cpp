#include "client/rsa/commands.h"

#include "client/platform/console.h"
#include "client/platform/disk.h"
#include "client/rsa/failures.h"
#include "client/rsa/key_reading.h"
#include "client/rsa/legacy_format.h"
#include "client/rsa/native_format.h"
#include "client/rsa/output.h"
#include "client/rsa/terminal.h"

#include <QFileInfo>

namespace sotto::rsa {
namespace {

using crypto::RsaKeyFile;

Result<> writeWhole(Output& output, ByteView bytes) {
    if (auto written = output.write(bytes); !written)
        return written;
    return output.commit();
}

Result<> writeText(const QString& path, ByteView text) {
    auto output = Output::open(path, Output::Readers::AsUsual);
    return output ? writeWhole(*output, text) : output.error();
}

/// Refuses an output that is, under any name, a file that the command reads.
Result<> checkOutputIsNoSource(const Invocation& call) {
    const auto identify = [](const QString& path, int standard) {
        return path == u'-' ? platform::identityOf(standard) : platform::identityOf(path);
    };
    const auto output = identify(call.output, platform::StandardOutput);
    const std::array sources{std::pair(call.input, u"the input"_s), std::pair(call.key, u"the key"_s),
                             std::pair(call.signer, u"the signer's key"_s),
                             std::pair(call.passphraseFile, u"the passphrase file"_s)};
    for (const auto& [path, role] : sources) {
        if (output && output == identify(path, platform::StandardInput))
            return failure::wouldOverwrite(call.output == u'-' ? u"standard output"_s : call.output, role);
    }
    return {};
}

/// Nothing could bring a private key back.
Result<> checkOutputIsNoKey(const QString& path) {
    constexpr qint64 LongestKeyFile = 65'536;
    QFile file(path);
    if (QFileInfo(path).isFile() && path != u'-' && file.size() <= LongestKeyFile &&
        file.open(QIODevice::ReadOnly) && file.read(LongestKeyFile).contains("PRIVATE KEY-----"))
        return failure::wouldOverwrite(path, u"a private key"_s);
    return {};
}

// The next two give what the user is told after a success, if anything.

Result<QString> encryptJob(const Job& job, const RsaKeyFile* signer, bool asLegacy) {
    if (const auto done = asLegacy ? legacy::encrypt(job) : native::encrypt(job, signer); !done)
        return done.error();
    return QString();
}

Result<QString> decryptJob(const Job& job, const RsaKeyFile* signer, bool takesLegacy) {
    const QString name = job.input.name();
    const auto start = job.input.peek(native::Magic.size());
    if (!start)
        return start.error();
    if (start->isEmpty())
        return failure::empty(name);
    if (*start != native::Magic) {
        if (signer != nullptr)
            return failure::notSigned(name);
        if (!takesLegacy)
            return failure::notNative(name);
        if (const auto done = legacy::decrypt(job); !done)
            return done.error();
        return u"Warning: %1 is in rsautl's format, which is not authenticated. Anyone with the public key could have altered it."_s
            .arg(name);
    }
    const auto signature = native::decrypt(job, signer);
    if (!signature)
        return signature.error();
    if (*signature == native::Signature::Unchecked)
        return u"The signature in %1 was not checked. Give the sender's public key to --verify."_s.arg(name);
    return QString();
}

Result<QString> transformFile(const Invocation& call, const crypto::Provider& provider, const RsaKeyFile& key,
                              const RsaKeyFile* signer) {
    const bool encrypts = call.command == Command::Encrypt;
    auto input = Input::open(call.input);
    if (!input)
        return input.error();
    auto output = Output::open(call.output, encrypts ? Output::Readers::AsUsual : Output::Readers::Owner);
    if (!output)
        return output.error();

    Job job{provider, key, *input, [&](ByteView bytes) { return output->write(bytes); }, call.threads};
    ProgressBar bar(encrypts ? u"Encrypting"_s : u"Decrypting"_s);
    if (platform::isTerminal(platform::StandardError) && !output->isTerminal())
        job.progress = [&](qint64 position) { bar.show(position, input->size()); };
    auto notice = encrypts ? encryptJob(job, signer, call.legacy) : decryptJob(job, signer, call.legacy);
    if (const auto committed = notice ? output->commit() : Result<>(); !committed)
        return committed.error();
    return notice;
}

Result<> useKey(const Invocation& call, const crypto::Provider& provider,
                const passphrase::Source& passphrases) {
    if (auto distinct = checkOutputIsNoSource(call); !distinct)
        return distinct;
    if (auto spared = checkOutputIsNoKey(call.output); !spared)
        return spared;
    const bool decrypts = call.command == Command::Decrypt;
    const auto key = readKey(call.key, decrypts ? KeyHalf::Private : KeyHalf::Public, passphrases);
    if (!key)
        return key.error();
    if (call.command == Command::Public)
        return writeText(call.output, key->publicPem());

    std::optional<RsaKeyFile> signer;
    if (!call.signer.isEmpty()) {
        auto read = readKey(call.signer, decrypts ? KeyHalf::Public : KeyHalf::Private, passphrases);
        if (!read)
            return read.error();
        signer = *std::move(read);
    }
    const auto notice = transformFile(call, provider, *key, signer ? &*signer : nullptr);
    if (!notice)
        return notice.error();
    if (!notice->isEmpty())
        printNotice(*notice);
    return {};
}

Result<> checkAbsent(const QStringList& paths) {
    for (const QString& path : paths) {
        if (QFileInfo(path).isFile())
            return failure::keyExists(path);
    }
    return {};
}

Result<SecretBytes> choosePassphrase(const passphrase::Source& passphrases) {
    if (!passphrases.isAvailable())
        return failure::noNewPassphrase();
    const auto chosen = passphrases.toChoose();
    if (!chosen)
        return chosen.error();
    if (chosen->normalised().size() > RsaKeyFile::LongestPassphrase)
        return failure::passphraseTooLong();
    return chosen->normalised();
}

Result<> generateKey(const Invocation& call, const crypto::Provider& provider,
                     const passphrase::Source& passphrases) {
    auto output = Output::open(call.output, Output::Readers::Owner);
    if (!output)
        return output.error();
    const QString publicPath = call.output.chopped(call.output.endsWith(".pem"_L1) ? 4 : 0) + ".pub.pem"_L1;
    const QStringList newFiles = output->isFile() ? QStringList{call.output, publicPath} : QStringList();
    if (auto absent = checkAbsent(newFiles); !absent)
        return absent;
    const auto passphrase = call.noPassphrase ? SecretBytes() : choosePassphrase(passphrases);
    if (!passphrase)
        return passphrase.error();

    if (platform::isTerminal(platform::StandardError))
        printNotice(u"Searching for a key of %1 bits."_s.arg(call.bits));
    const RsaKeyFile key(*provider.generateRsa(call.bits));
    // The search can take a minute.
    if (auto absent = checkAbsent(newFiles); !absent)
        return absent;
    if (auto written = writeWhole(*output, key.privatePem(passphrase->view()).view());
        !written || newFiles.isEmpty())
        return written;
    if (auto written = writeText(publicPath, key.publicPem()); !written) {
        QFile::remove(call.output);
        return written;
    }
    printNotice(u"Keep %1 secret; it has %2 passphrase. Give %3 to those who write to you."_s.arg(
        call.output, passphrase->size() > 0 ? u"your"_s : u"no"_s, publicPath));
    return {};
}

} // namespace

Result<> runCommand(const Invocation& call, const crypto::Provider& provider, const QString& version) {
    if (call.command == Command::Help)
        return writeText(u"-"_s, helpText());
    if (call.command == Command::Version)
        return writeText(u"-"_s, u"sotto-rsa %1\n%2\n"_s.arg(version, provider.description()).toUtf8());
    const auto passphrases = passphrase::Source::open(call.passphraseFile);
    if (!passphrases)
        return passphrases.error();
    return call.command == Command::Keygen ? generateKey(call, provider, *passphrases)
                                           : useKey(call, provider, *passphrases);
}

} // namespace sotto::rsa
