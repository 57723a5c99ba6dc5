// Prints a transcript of the wire protocol, spoken to a server on the samples in the folder given.

#include "common/protocol/file_requests.h"
#include "common/protocol/link_requests.h"
#include "common/protocol/voice.h"
#include "profiling/harness/suite.h"
#include "tests/formats/wire/wire_session.h"
#include "tests/server/support/office.h"

#include <QJsonDocument>

using namespace sotto;
using namespace sotto::protocol;

namespace {

class Transcript {
public:
    explicit Transcript(const QString& samples) : m_session(samples) {}

    /// Gives the bodies of the frames that came until the server fell silent.
    QByteArrayList say(const QString& name, const QByteArray& frame) {
        m_session.send(name, frame);
        QJsonArray answers;
        QByteArrayList bodies;
        while (const auto answer = m_session.receive(name, 500ms)) {
            answers << toBase64(*answer);
            bodies << answer->sliced(FrameHeaderSize);
        }
        steps << QJsonObject{{u"from"_s, name}, {u"frame"_s, toBase64(frame)}, {u"answers"_s, answers}};
        return bodies;
    }

    QByteArray request(QLatin1StringView op, const QJsonObject& fields = {}) const {
        return requestFrame(QString::number(steps.size()), op, fields);
    }

    QJsonObject ask(const QString& name, QLatin1StringView op, const QJsonObject& fields = {}) {
        const QJsonObject reply = bench::valueOf(parseJsonObject(say(name, request(op, fields)).value(0)));
        return reply.isEmpty() || reply.contains("error"_L1) ? throw bench::Failure(op + " failed."_L1)
                                                             : reply;
    }

    void hello(const QString& name) { ask(name, op::Hello, {{u"versions"_s, QJsonArray{ProtocolVersion}}}); }

    QJsonArray steps;

private:
    test::WireSession m_session;
};

const QString& ana() {
    static const QString name = u"ana"_s;
    return name;
}

void recordMessages(Transcript& wire) {
    const QString ben = u"ben"_s;
    wire.hello(ana());
    wire.ask(ana(), op::Login);
    wire.hello(ben);
    const DeviceAddress address = bench::valueOf(LoginReply::fromJson(wire.ask(ben, op::Login))).address;
    wire.ask(ana(), op::Users, {{u"query"_s, ben}});
    wire.ask(ana(), op::Info, {{u"name"_s, ben}});
    const PrekeyBundle bundle =
        PrekeyBundle::fromJson(wire.ask(ana(), op::FetchPrekeys, FetchPrekeysRequest{address}.toJson()));
    wire.ask(ben, op::PublishPrekeys, PublishPrekeysRequest{bundle.signedPrekey, {bundle.oneTime}}.toJson());
    wire.ask(ben, op::Watch, {{u"names"_s, QJsonArray{ana()}}});
    const QByteArray delivered = wire.say(ben, wire.request(op::Listen)).value(0);
    const DeliverFrame delivery = bench::valueOf(DeliverFrame::parse(delivered));
    wire.say(ben, AckFrame{{delivery.handle}}.encode());
    wire.ask(ben, op::Sync);
    wire.say(ana(), SendFrame{1, delivery.envelope}.encode());
    wire.say(ana(), SendFrame{0, delivery.envelope}.encode());
    wire.say(ana(), encodeFrame(FrameType::Ping));
    wire.say(ana(), wire.request("no such request"_L1));
}

void recordFilesAndCalls(Transcript& wire) {
    const QString file = FileId{}.toHex();
    wire.ask(ana(), op::FileLimits);
    wire.ask(ana(), op::PutFile, {{u"file"_s, file}, {u"size"_s, 4}});
    wire.say(ana(), ChunkFrame{{}, 0, QByteArray(4 + FileLayout::Tag, 'c')}.encode());
    wire.ask(ana(), op::SyncFile, {{u"file"_s, file}});
    wire.say(ana(), wire.request(op::GetFile, {{u"file"_s, file}, {u"first"_s, 0}, {u"count"_s, 1}}));
    wire.ask(ana(), op::DeleteFile, {{u"file"_s, file}});
    for (const auto op : {op::CallJoin, op::CallPeek, op::CallLeave})
        wire.say(ana(), wire.request(op, callFields({})));
}

void recordNewcomer(Transcript& wire, const InviteLink& invite) {
    const QString newcomer = u"cy"_s;
    const QString link = LinkSlotId{}.toHex();
    wire.ask(ana(), op::LinkOpen, {{u"link"_s, link}});
    wire.hello(newcomer);
    wire.ask(newcomer, op::LinkPut, {{u"link"_s, link}, {u"step"_s, 1}, {u"note"_s, toBase64("a note")}});
    wire.ask(ana(), op::LinkGet, {{u"link"_s, link}, {u"step"_s, 1}});
    wire.ask(ana(), op::LinkClose, {{u"link"_s, link}});
    wire.ask(newcomer, op::Challenge);
    wire.ask(newcomer, op::Join, test::newPerson(newcomer).joinRequest(invite).toJson());
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const QString samples = QCoreApplication::arguments().value(1);
    QFile invite(samples + "/unused-invite"_L1);
    bench::ensure(invite.open(QIODevice::ReadOnly), "Give the folder with the samples.");
    Transcript wire(samples);
    recordMessages(wire);
    recordFilesAndCalls(wire);
    recordNewcomer(wire, bench::valueOf(InviteLink::parse(QString::fromUtf8(invite.readAll()))));
    QTextStream(stdout) << QJsonDocument(wire.steps).toJson();
}
