#include "profiling/relay/xmpp_subject.h"

#include "profiling/harness/suite.h"

#include <QMessageAuthenticationCode>
#include <QPasswordDigestor>
#include <QUuid>

namespace sotto::bench {
namespace {

constexpr auto Sha1 = QCryptographicHash::Sha1;
constexpr int Sha1Size = 20;
constexpr qsizetype StampDigits = 20;

/// RFC 6120 as far as a benchmark needs it, with SCRAM-SHA-1 from RFC 5802.
class XmppTalker final : public Talker {
public:
    XmppTalker(quint16 port, int user, QHash<QByteArray, QByteArray>& saltedPasswords) : m_tls(port) {
        openStream();
        authenticate(user, saltedPasswords);
        openStream();
        converse("<iq id='bind' type='set'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq>", "</iq>");
        converse("<presence/>", "<presence");
    }

    TlsClient& tls() override { return m_tls; }

    void send(int to, qint64 stamp) override {
        const QByteArray digits = QByteArray::number(stamp).rightJustified(StampDigits, '0');
        m_tls.queue("<message type='chat' id='" + digits + "' to='u" + QByteArray::number(to) +
                    "@localhost'><body>" + digits.leftJustified(BodySize, 'x') + "</body></message>");
    }

    void receive(const std::function<void(qint64)>& arrived) override {
        const ByteView opening("<body>");
        const ByteView closing("</message>");
        for (qsizetype end = m_tls.input.indexOf(closing); end >= 0; end = m_tls.input.indexOf(closing)) {
            const ByteView stanza = ByteView(m_tls.input).first(end);
            const qsizetype body = stanza.indexOf(opening);
            ensure(body >= 0 && !stanza.contains("<error"), "The XMPP server refused a message.");
            arrived(stanza.sliced(body + opening.size()).first(StampDigits).toLongLong());
            m_tls.input.remove(0, end + closing.size());
        }
    }

    /// Plain XMPP confirms nothing.
    void settle() override {}

private:
    /// Gives what came before `end`.
    QByteArray converse(const QByteArray& said, const QByteArray& end) {
        m_tls.queue(said);
        for (const QDeadlineTimer deadline(Patience); !m_tls.input.contains(end);)
            ensure(!m_tls.input.contains("<failure") && m_tls.exchange(deadline),
                   "The XMPP server refused a login.");
        QByteArray heard = m_tls.input.first(m_tls.input.indexOf(end));
        m_tls.input.remove(0, heard.size() + end.size());
        return heard;
    }

    void openStream() {
        converse("<stream:stream xmlns:stream='http://etherx.jabber.org/streams' xmlns='jabber:client' "
                 "version='1.0' to='localhost'>",
                 "</stream:features>");
    }

    QByteArray saslStep(const QByteArray& element, const QByteArray& attributes, const QByteArray& message,
                        const QByteArray& end) {
        const QByteArray heard =
            converse('<' + element + attributes + " xmlns='urn:ietf:params:xml:ns:xmpp-sasl'>" +
                         message.toBase64() + "</" + element + '>',
                     end);
        return QByteArray::fromBase64(heard.split('>').back());
    }

    void authenticate(int user, QHash<QByteArray, QByteArray>& saltedPasswords) {
        const QByteArray greeting =
            "n=u" + QByteArray::number(user) + ",r=" + QUuid::createUuid().toByteArray(QUuid::Id128);
        const QByteArray challenge =
            saslStep("auth", " mechanism='SCRAM-SHA-1'", "n,," + greeting, "</challenge>");
        const QByteArrayList parts = challenge.split(',');
        ensure(parts.size() == 3, "The XMPP server sent an unexpected challenge.");

        QByteArray& salted = saltedPasswords[parts[1] + parts[2]];
        if (salted.isEmpty()) {
            salted =
                QPasswordDigestor::deriveKeyPbkdf2(Sha1, "benchmark", QByteArray::fromBase64(parts[1].mid(2)),
                                                   parts[2].mid(2).toInt(), Sha1Size);
        }
        const QByteArray withoutProof = "c=biws," + parts[0];
        QByteArray proof = QMessageAuthenticationCode::hash("Client Key", salted, Sha1);
        const QByteArray signature = QMessageAuthenticationCode::hash(
            greeting + ',' + challenge + ',' + withoutProof, QCryptographicHash::hash(proof, Sha1), Sha1);
        std::ranges::transform(proof, signature, proof.begin(), std::bit_xor<char>());
        saslStep("response", {}, withoutProof + ",p=" + proof.toBase64(), "</success>");
    }

    TlsClient m_tls;
};

} // namespace

std::unique_ptr<Talker> XmppSubject::logIn(int user) const {
    return std::make_unique<XmppTalker>(m_port, user, m_saltedPasswords);
}

} // namespace sotto::bench
