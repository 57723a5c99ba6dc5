#include "profiling/crypto/conversation.h"
#include "profiling/crypto/signal_crypto.h"
#include "profiling/harness/suite.h"

#ifdef SOTTO_SIGNAL_VERSION

#include "common/crypto/openssl/handles.h"

#include <key_helper.h>
#include <protocol.h>
#include <session_cipher.h>
#include <signal_protocol.h>

namespace sotto::bench {
namespace {

using crypto::openssl::Handle;

constexpr const char* SignalTrouble = "libsignal-protocol-c refused a call. Check that its version is 2.3.";
constexpr signal_protocol_address PeerAddress{.name = "peer", .name_len = 4, .device_id = 1};

void signalChecked(int status) {
    ensure(status >= 0, SignalTrouble);
}

void releaseSignalObject(void* object) {
    signal_type_unref(static_cast<signal_type_base*>(object));
}

/// Calls one of libsignal's constructors, which all take the place for their result first.
template <auto Free = releaseSignalObject, typename T, typename... Parameters>
Handle<T, Free> construct(int (*constructor)(T**, Parameters...),
                          std::type_identity_t<Parameters>... arguments) {
    T* object = nullptr;
    signalChecked(constructor(&object, arguments...));
    return Handle<T, Free>(object);
}

ByteView bufferView(const signal_buffer* buffer) {
    return {signal_buffer_const_data(buffer), static_cast<qsizetype>(signal_buffer_len(buffer))};
}

/// Keeps the one session in memory. libsignal parses it before each message and writes it back after.
signal_protocol_session_store sessionStore(QByteArray& record) {
    return {.load_session_func =
                [](signal_buffer** loaded, signal_buffer**, const signal_protocol_address*, void* user) {
                    const ByteView stored = *static_cast<QByteArray*>(user);
                    *loaded = signal_buffer_create(unsignedData(stored), stored.size());
                    return 1;
                },
            .store_session_func =
                [](const signal_protocol_address*, std::uint8_t* data, std::size_t size, std::uint8_t*,
                   std::size_t, void* user) {
                    *static_cast<QByteArray*>(user) =
                        ByteView(data, static_cast<qsizetype>(size)).toByteArray();
                    return 0;
                },
            .contains_session_func = [](const signal_protocol_address*, void*) { return 1; },
            .user_data = &record};
}

class SignalEnd {
public:
    explicit SignalEnd(signal_context* context)
        : m_context(context),
          m_identity(construct(signal_protocol_key_helper_generate_identity_key_pair, context)),
          m_base(generatePair()), m_ratchet(generatePair()),
          m_store(construct<signal_protocol_store_context_destroy>(signal_protocol_store_context_create,
                                                                   context)),
          m_cipher(
              construct<session_cipher_free>(session_cipher_create, m_store.get(), &PeerAddress, context)) {
        const signal_protocol_session_store sessions = sessionStore(m_record);
        const signal_protocol_identity_key_store identities{
            .save_identity = [](const signal_protocol_address*, std::uint8_t*, std::size_t,
                                void*) { return 0; },
            .is_trusted_identity = [](const signal_protocol_address*, std::uint8_t*, std::size_t,
                                      void*) { return 1; }};
        signalChecked(signal_protocol_store_context_set_session_store(m_store.get(), &sessions));
        signalChecked(signal_protocol_store_context_set_identity_key_store(m_store.get(), &identities));
    }

    void agreeWith(const SignalEnd& peer) {
        const auto parameters = construct(
            symmetric_signal_protocol_parameters_create, m_identity.get(), m_base.get(), m_ratchet.get(),
            ec_key_pair_get_public(peer.m_base.get()), ec_key_pair_get_public(peer.m_ratchet.get()),
            ratchet_identity_key_pair_get_public(peer.m_identity.get()));
        const auto record = construct(session_record_create, nullptr, m_context);
        signalChecked(ratcheting_session_symmetric_initialize(session_record_get_state(record.get()),
                                                              parameters.get(), m_context));
        signalChecked(signal_protocol_session_store_session(m_store.get(), &PeerAddress, record.get()));
    }

    void send(const QByteArray& text, SignalEnd& recipient) {
        ciphertext_message* message = nullptr;
        signalChecked(session_cipher_encrypt(m_cipher.get(), unsignedData(text), text.size(), &message));
        const Handle<ciphertext_message, releaseSignalObject> owned(message);
        recipient.expect(bufferView(ciphertext_message_get_serialized(message)), text);
    }

private:
    using KeyPair = Handle<ec_key_pair, releaseSignalObject>;

    KeyPair generatePair() const {
        ec_key_pair* pair = nullptr;
        signalChecked(curve_generate_key_pair(m_context, &pair));
        return KeyPair(pair);
    }

    void expect(ByteView wire, const QByteArray& text) {
        const auto message =
            construct(signal_message_deserialize, unsignedData(wire), wire.size(), m_context);
        signal_buffer* plaintext = nullptr;
        signalChecked(
            session_cipher_decrypt_signal_message(m_cipher.get(), message.get(), nullptr, &plaintext));
        const Handle<signal_buffer, signal_buffer_free> owned(plaintext);
        ensure(bufferView(plaintext) == text, SignalTrouble);
    }

    signal_context* m_context;
    QByteArray m_record;
    Handle<ratchet_identity_key_pair, releaseSignalObject> m_identity;
    KeyPair m_base;
    KeyPair m_ratchet;
    Handle<signal_protocol_store_context, signal_protocol_store_context_destroy> m_store;
    Handle<session_cipher, session_cipher_free> m_cipher;
};

Handle<signal_context, signal_context_destroy> makeSignalContext() {
    auto context = construct<signal_context_destroy>(signal_context_create, nullptr);
    signalChecked(signal_context_set_crypto_provider(context.get(), signalCrypto()));
    return context;
}

class SignalConversation final : public Conversation {
public:
    SignalConversation() {
        m_alice.agreeWith(m_bob);
        m_bob.agreeWith(m_alice);
    }

    void deliver(Sender sender, const QByteArray& text) override {
        if (sender == Sender::Alice)
            m_alice.send(text, m_bob);
        else
            m_bob.send(text, m_alice);
    }

private:
    Handle<signal_context, signal_context_destroy> m_context = makeSignalContext();
    SignalEnd m_alice{m_context.get()};
    SignalEnd m_bob{m_context.get()};
};

} // namespace
} // namespace sotto::bench

#endif

std::unique_ptr<sotto::bench::Conversation> sotto::bench::signalConversation() {
#ifdef SOTTO_SIGNAL_VERSION
    return std::make_unique<SignalConversation>();
#else
    return nullptr;
#endif
}
