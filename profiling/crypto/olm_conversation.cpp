#include "profiling/crypto/conversation.h"
#include "profiling/harness/suite.h"

#ifdef SOTTO_OLM_VERSION

#include <QJsonDocument>
#include <QJsonObject>

#include <olm/olm.h>

namespace sotto::bench {
namespace {

constexpr const char* OlmTrouble = "libolm refused a call. Check that its version is 3.2.";

std::size_t olmChecked(std::size_t result) {
    ensure(result != olm_error(), OlmTrouble);
    return result;
}

QByteArray olmBuffer(std::size_t size) {
    return {static_cast<qsizetype>(size), Qt::Uninitialized};
}

/// libolm leaves memory and randomness to its caller, and overwrites the buffers that it is given.
class OlmEnd {
public:
    explicit OlmEnd(const crypto::Provider& random) : m_random(&random) {
        QByteArray seed = draw(olm_create_account_random_length(m_account));
        olmChecked(olm_create_account(m_account, seed.data(), seed.size()));
        seed = draw(olm_account_generate_one_time_keys_random_length(m_account, 1));
        olmChecked(olm_account_generate_one_time_keys(m_account, 1, seed.data(), seed.size()));
    }

    struct Message {
        std::size_t type = 0;
        QByteArray bytes;
    };

    void call(const OlmEnd& peer) {
        const QByteArray identity = peer.curveKeys(olm_account_identity_keys).toString().toLatin1();
        const QJsonObject oneTimeKeys = peer.curveKeys(olm_account_one_time_keys).toObject();
        const QByteArray oneTime = oneTimeKeys.begin()->toString().toLatin1();
        QByteArray seed = draw(olm_create_outbound_session_random_length(m_session));
        olmChecked(olm_create_outbound_session(m_session, m_account, identity.data(), identity.size(),
                                               oneTime.data(), oneTime.size(), seed.data(), seed.size()));
    }

    void answer(Message first) {
        olmChecked(olm_create_inbound_session(m_session, m_account, first.bytes.data(), first.bytes.size()));
    }

    Message encrypt(const QByteArray& text) {
        QByteArray seed = draw(olm_encrypt_random_length(m_session));
        Message message{olm_encrypt_message_type(m_session),
                        olmBuffer(olm_encrypt_message_length(m_session, text.size()))};
        olmChecked(olm_encrypt(m_session, text.data(), text.size(), seed.data(), seed.size(),
                               message.bytes.data(), message.bytes.size()));
        return message;
    }

    QByteArray decrypt(Message message) {
        QByteArray text = olmBuffer(message.bytes.size());
        text.truncate(static_cast<qsizetype>(olmChecked(olm_decrypt(
            m_session, message.type, message.bytes.data(), message.bytes.size(), text.data(), text.size()))));
        return text;
    }

private:
    QByteArray draw(std::size_t size) const {
        QByteArray bytes = olmBuffer(size);
        if (size > 0)
            m_random->random(mutableBytes(bytes));
        return bytes;
    }

    QJsonValue curveKeys(decltype(&olm_account_identity_keys) describe) const {
        QByteArray json = olmBuffer(1024);
        json.truncate(static_cast<qsizetype>(olmChecked(describe(m_account, json.data(), json.size()))));
        return QJsonDocument::fromJson(json).object().value("curve25519"_L1);
    }

    const crypto::Provider* m_random;
    std::vector<std::byte> m_accountMemory{olm_account_size()};
    std::vector<std::byte> m_sessionMemory{olm_session_size()};
    OlmAccount* m_account = olm_account(m_accountMemory.data());
    OlmSession* m_session = olm_session(m_sessionMemory.data());
};

class OlmConversation final : public Conversation {
public:
    explicit OlmConversation(const crypto::Provider& random) : m_alice(random), m_bob(random) {
        m_alice.call(m_bob);
        const OlmEnd::Message first = m_alice.encrypt("hello"_ba);
        m_bob.answer(first);
        m_bob.decrypt(first);
        m_alice.decrypt(m_bob.encrypt("hello"_ba));
    }

    void deliver(Sender sender, const QByteArray& text) override {
        OlmEnd& from = sender == Sender::Alice ? m_alice : m_bob;
        OlmEnd& to = sender == Sender::Alice ? m_bob : m_alice;
        ensure(to.decrypt(from.encrypt(text)) == text, OlmTrouble);
    }

private:
    OlmEnd m_alice;
    OlmEnd m_bob;
};

} // namespace
} // namespace sotto::bench

#endif

std::unique_ptr<sotto::bench::Conversation>
sotto::bench::olmConversation([[maybe_unused]] const crypto::Provider& random) {
#ifdef SOTTO_OLM_VERSION
    return std::make_unique<OlmConversation>(random);
#else
    return nullptr;
#endif
}
