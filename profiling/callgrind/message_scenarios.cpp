#include "common/protocol/requests.h"
#include "profiling/callgrind/scenario.h"
#include "profiling/callgrind/stream_baseline.h"
#include "profiling/harness/suite.h"
#include "profiling/specimens/channel_pair.h"

namespace sotto::bench {
namespace {

using crypto::Provider;
using Step = Scenario::Step;

Step inPlaceSealing(const Provider& provider) {
    const auto utils = std::make_shared<crypto::GcmUtils>(provider, crypto::Workload::Messages);
    utils->setKey(provider.randomId<crypto::Digest>().bytes);
    return [utils, text = sampleText()] { counted([&] { return utils->encryptAndTag(text, {}); }); };
}

Step streamSealing(const Provider& provider) {
    const std::shared_ptr<crypto::Gcm> gcm = provider.gcm(crypto::Workload::Messages);
    gcm->setKey(provider.randomId<crypto::Digest>().bytes);
    return [&provider, gcm, text = sampleText()] {
        counted([&] { return encryptAndTagByStream(provider, *gcm, text, {}); });
    };
}

template <crypto::Library Forced, Step (*Prepare)(const Provider&)>
Step on(const Provider& /*chosen*/) {
    const auto provider = std::make_shared<Provider>(valueOf(Provider::create(Forced)));
    return [provider, step = Prepare(*provider)] { step(); };
}

e2ee::TextBody sampleBody() {
    return {QString::fromUtf8(sampleText())};
}

Step channelEncryption(const Provider& provider) {
    return [pair = std::make_shared<ChannelPair>(provider),
            json = sampleMessage(provider, sampleBody()).toJson()] {
        const protocol::EnvelopeHeader addresses;
        valueOf(
            counted([&] { return pair->alice.channel.encryptMessage(pair->alice.cipher, addresses, json); }));
    };
}

Step channelDecryption(const Provider& provider) {
    return [pair = std::make_shared<ChannelPair>(provider), body = sampleBody()] {
        const QByteArray bytes = pair->alice.send(body);
        const auto envelope = valueOf(e2ee::ChannelEnvelope::parse(bytes));
        valueOf(counted([&] { return pair->bob.channel.decrypt(pair->bob.cipher, envelope); }));
    };
}

Step channelKeying(const Provider& provider) {
    return [agreed = std::make_shared<AgreementPair>(provider)] {
        e2ee::Channel channel;
        e2ee::Agreement agreement = agreed->initiator();
        counted([&] { channel.setKey(std::move(agreement)); });
    };
}

Step firstMessage(const Provider& provider) {
    return [&provider, agreed = std::make_shared<AgreementPair>(provider),
            json = sampleMessage(provider, sampleBody()).toJson()] {
        ChannelEnd end(provider, agreed->initiator());
        valueOf(counted([&] { return end.channel.encryptMessage(end.cipher, {}, json); }));
    };
}

auto messageBuilding(const e2ee::MessageBody& body) {
    return [body](const Provider& provider) -> Step {
        return [message = sampleMessage(provider, body)] { counted([&] { return message.toJson(); }); };
    };
}

Step messageParsing(const Provider& provider) {
    return [json = sampleMessage(provider, sampleBody()).toJson()] {
        valueOf(counted([&] { return e2ee::Message::fromJson(json); }));
    };
}

Step clientInfoBuilding(const Provider& /*provider*/) {
    // About the size of a signed list of one device: two RSA-3072 keys, an X25519 key and a signature.
    const QByteArray deviceList(1280, 'x');
    return [info = protocol::ClientInfo{u"alice"_s, true, deviceList}, id = u"42"_s] {
        counted([&] { return info.toReplyFrame(id); });
    };
}

} // namespace

QList<Scenario> messageScenarios() {
    return {
        {u"encrypt_and_tag.ir"_s, u"GcmUtils::encryptAndTag, 100 bytes"_s, 26'800, inPlaceSealing},
        {u"encrypt_and_tag.stream_ir"_s, u"the same, byte by byte through QDataStream"_s, 88'863,
         streamSealing},
        {u"encrypt_and_tag.mbedtls.ir"_s, u"GcmUtils::encryptAndTag on mbedTLS"_s, 26'800,
         on<crypto::Library::MbedTls, inPlaceSealing>},
        {u"encrypt_and_tag.mbedtls.stream_ir"_s, u"the same, byte by byte through QDataStream"_s, 88'863,
         on<crypto::Library::MbedTls, streamSealing>},
        {u"channel.encrypt.ir"_s, u"Channel::encryptMessage, a 100-byte text"_s, 34'128, channelEncryption},
        {u"channel.decrypt.ir"_s, u"Channel::decrypt, a 100-byte text"_s, 24'621, channelDecryption},
        {u"channel.openssl.encrypt.ir"_s, u"Channel::encryptMessage on OpenSSL"_s, 34'128,
         on<crypto::Library::OpenSsl, channelEncryption>},
        {u"channel.openssl.decrypt.ir"_s, u"Channel::decrypt on OpenSSL"_s, 24'621,
         on<crypto::Library::OpenSsl, channelDecryption>},
        {u"channel.set_key.ir"_s, u"Channel::setKey"_s, 9065, channelKeying},
        {u"channel.first_encrypt.ir"_s, u"Channel::encryptMessage after setKey, with its ratchet step"_s, 0,
         firstMessage, true},
        {u"message.text.ir"_s, u"Message::toJson, a 100-byte text"_s, 0, messageBuilding(sampleBody())},
        {u"message.request.ir"_s, u"Message::toJson, a request with 100 bytes of text"_s, 0,
         messageBuilding(e2ee::RequestBody{sampleBody().text})},
        {u"message.reply.ir"_s, u"Message::toJson, a reply"_s, 0, messageBuilding(e2ee::ReplyBody{true})},
        {u"message.parse.ir"_s, u"Message::fromJson, a 100-byte text"_s, 0, messageParsing},
        {u"message.client_info.ir"_s, u"the server's reply to info, as a frame"_s, 0, clientInfoBuilding},
    };
}

} // namespace sotto::bench
