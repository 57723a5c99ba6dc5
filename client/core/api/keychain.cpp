#include "client/core/api/keychain.h"

#include "client/core/enrol/keychain_request.h"
#include "client/core/model/context.h"

#include <QCoreApplication>
#include <QTimer>

namespace sotto::core {
namespace {

using store::KeychainSecret;
using store::KeychainSlot;
using MaybeSlot = std::optional<KeychainSlot>;

void eraseKeychainEntry(const KeychainSlot& slot, std::chrono::milliseconds patience, QObject& receiver,
                        std::function<void(KeychainAnswer)> done) {
    KeychainRequest::start(
        KeychainRequest::Kind::Erase, slot.id, {}, patience, receiver,
        [done = std::move(done)](KeychainAnswer answer, const KeychainSecret*) { done(answer); });
}

void answerLater(QObject& receiver, Callback<KeychainAnswer> done, const Result<KeychainAnswer>& result) {
    QTimer::singleShot(0, &receiver, [done = std::move(done), result] { done(result); });
}

} // namespace

QString describe(KeychainAnswer answer) {
    if (answer == KeychainAnswer::Refused)
        return QCoreApplication::translate(
            "Error",
            "The system's keychain is missing, locked or refused. Start or unlock it, and try again.");
    if (answer == KeychainAnswer::Silent)
        return QCoreApplication::translate(
            "Error", "The system's keychain did not answer in time. Unlock or restart it, and try again.");
    return {};
}

bool Keychain::unlock(const Environment& environment, const store::ProfileFolder& folder,
                      std::chrono::milliseconds patience, QObject& receiver, std::function<void(Key)> done) {
    const MaybeSlot slot = KeychainSlot::peek(folder.profileFile());
    if (!slot || slot->wrapped.isEmpty())
        return false;
    KeychainRequest::start(
        KeychainRequest::Kind::Read, slot->id, {}, patience, receiver,
        [environment, slot = *slot, done = std::move(done)](KeychainAnswer, const KeychainSecret* secret) {
            auto key = secret != nullptr ? slot.unwrap(environment.crypto, *secret) : std::nullopt;
            done(key ? std::make_shared<const store::ProfileKey>(std::move(*key)) : nullptr);
        });
    return true;
}

Result<bool> Keychain::isOn() {
    const auto slot = m_context.profile.keychainSlot();
    if (!slot)
        return slot.error();
    return slot->has_value() && !slot->value_or(KeychainSlot()).wrapped.isEmpty();
}

void Keychain::changePassphrase(const SecretBytes& current, const SecretBytes& next,
                                std::chrono::milliseconds patience, Callback<KeychainAnswer> done) {
    const auto wasOn = next.size() == 0 ? ErrorCode::EmptyPassphrase : isOn();
    const Result<> changed = wasOn ? m_context.profile.changePassphrase(current, next) : wasOn.error();
    // A write to the keychain that is under way has the old key.
    m_decisions += changed ? 1 : 0;
    if (changed && *wasOn)
        turnOn(next, patience, std::move(done));
    else
        answerLater(*this, std::move(done),
                    changed ? Result<KeychainAnswer>(KeychainAnswer::Done) : changed.error());
}

void Keychain::turnOn(const SecretBytes& passphrase, std::chrono::milliseconds patience,
                      Callback<KeychainAnswer> done) {
    const auto key = m_context.profile.revealKey(passphrase);
    if (!key) {
        answerLater(*this, std::move(done), key.error());
        return;
    }
    KeychainSecret secret;
    m_context.crypto.random(secret.writable());
    const auto slot = KeychainSlot::wrap(m_context.crypto, *key, secret);

    const auto written = [this, slot, patience, decision = ++m_decisions,
                          done = std::move(done)](KeychainAnswer answer, const KeychainSecret*) {
        if (answer != KeychainAnswer::Done || decision != m_decisions) {
            // This waits behind the write, which a silent keychain may yet carry out.
            if (answer != KeychainAnswer::Refused)
                eraseKeychainEntry(slot, patience, *this, [](KeychainAnswer) {});
            done(answer == KeychainAnswer::Done ? KeychainAnswer::Silent : answer);
            return;
        }
        const auto earlier = m_context.profile.replaceKeychainSlot(slot);
        const Result<KeychainAnswer> result = earlier ? Result<KeychainAnswer>(answer) : earlier.error();
        if (const MaybeSlot unused = earlier ? *earlier : slot)
            eraseKeychainEntry(*unused, patience, *this, [done, result](KeychainAnswer) { done(result); });
        else
            done(result);
    };
    KeychainRequest::start(KeychainRequest::Kind::Write, slot.id, std::move(secret), patience, *this,
                           written);
}

void Keychain::turnOff(std::chrono::milliseconds patience, Callback<KeychainAnswer> done) {
    ++m_decisions;
    const auto earlier = m_context.profile.replaceKeychainSlot(std::nullopt);
    if (!earlier)
        answerLater(*this, std::move(done), earlier.error());
    else if (const MaybeSlot& slot = *earlier)
        eraseKeychainEntry(*slot, patience, *this, std::move(done));
    else
        answerLater(*this, std::move(done), KeychainAnswer::Done);
}

} // namespace sotto::core
