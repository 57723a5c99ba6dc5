#include "tests/support/cli.h"

#include "client/store/passphrase_slot.h"
#include "tests/support/raw_database.h"

namespace sotto::test {
namespace {

Outcome logged(const Outcome& outcome, const QString& name) {
    if (outcome.exitCode != 0)
        qWarning() << name << "exited with" << outcome.exitCode << outcome.err;
    return outcome;
}

} // namespace

Cli::Cli(QString userName)
    : name(std::move(userName)), environment(QProcessEnvironment::systemEnvironment()) {
    environment.insert(u"SOTTO_PASSPHRASE"_s, Passphrase);
}

std::unique_ptr<Program> Cli::start(const QStringList& arguments) const {
    return std::make_unique<Program>(
        program, QStringList{u"--profile"_s, profilePath(), u"--json"_s} + arguments, environment);
}

Outcome Cli::run(const QStringList& arguments, const QByteArray& input) const {
    const bool isNew = !QFile::exists(profilePath() + "/profile.db"_L1);
    Outcome outcome = start(arguments)->finish(input);
    if (isNew && !keepsFullCost && QFile::exists(profilePath() + "/profile.db"_L1))
        lowerCost();
    return outcome;
}

void Cli::lowerCost() const {
    static const crypto::Provider Crypto = *crypto::Provider::create();
    const QString file = profilePath() + "/profile.db"_L1;
    const SecretBytes passphrase(environment.value(u"SOTTO_PASSPHRASE"_s).toUtf8());
    const QByteArray slot = runSql(file, "SELECT wrapped FROM key_slots").value(0).toByteArray();
    const auto key = store::unwrapProfileKey(Crypto, slot.left(store::WrappedKeySize), passphrase);
    // It was made with a passphrase from elsewhere.
    if (!key)
        return;
    QByteArray cheap = *store::wrapProfileKey(Crypto, *key, passphrase, {8, 1, 1});
    cheap += Crypto.sha256({cheap}).toByteArray();
    runSql(file, "UPDATE key_slots SET wrapped = ?", {cheap});
    runSql(file, "UPDATE spares SET sealed = ? WHERE source = 'key_slots'", {cheap});
}

bool Cli::succeeds(const QStringList& arguments, const QByteArray& input) const {
    return logged(run(arguments, input), name).exitCode == 0;
}

bool Cli::join(const QString& link) const {
    return succeeds({u"join"_s, link, u"--name"_s, name});
}

bool Cli::link(const Cli& device) const {
    const auto primary = start({u"link"_s});
    return primary->waitForOutput("\n") &&
           device.succeeds({u"join"_s, primary->soFar().values(u"link"_s).value(0)}) &&
           primary->finish().exitCode == 0;
}

bool Cli::send(const Cli& to, const QString& text) const {
    return succeeds({u"send"_s, u"--"_s, to.name, text});
}

bool Cli::befriend(const Cli& other) const {
    return succeeds({u"request"_s, other.name}) && other.succeeds({u"accept"_s, name}) &&
           succeeds({u"receive"_s}) && other.succeeds({u"receive"_s});
}

QStringList Cli::receive() const {
    return messageTexts(logged(run({u"receive"_s}), name));
}

QStringList Cli::history(const Cli& with) const {
    return messageTexts(logged(run({u"history"_s, with.name}), name));
}

QString Cli::stateOf(const Cli& other) const {
    return logged(run({u"info"_s, other.name}), name).values(u"state"_s).value(0);
}

QStringList messageTexts(const Outcome& outcome) {
    QStringList texts;
    for (const QJsonObject& object : outcome.objects()) {
        if (object["type"_L1] == "message"_L1)
            texts.append(object["text"_L1].toString());
    }
    return texts;
}

} // namespace sotto::test
