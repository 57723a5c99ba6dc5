#include "client/platform/capture/linux/screens.h"
#include "client/platform/linux/portal.h"

#include <QDBusArgument>
#include <QDBusConnection>
#include <QDBusPendingReply>
#include <QDBusUnixFileDescriptor>
#include <QEventLoop>
#include <QTimer>
#include <QUuid>

#include <fcntl.h>

namespace sotto::platform {
namespace {

constexpr auto CastInterface = "org.freedesktop.portal.ScreenCast"_L1;
constexpr auto SessionInterface = "org.freedesktop.portal.Session"_L1;
constexpr uint ScreensAndWindows = 1 | 2;
constexpr uint PointerInPicture = 2;
constexpr uint UserCancelled = 1;
constexpr int PortalPatienceMs = 5000;

/// A session of the portal's ScreenCast. It has a connection of its own, whose end takes the session and any
/// open question with it.
class PortalScreen final : public QObject, public Feed {
    Q_OBJECT

public:
    PortalScreen() : m_bus(QDBusConnection::connectToBus(QDBusConnection::SessionBus, m_name)) {
        // Requests are answered one at a time, and to this connection alone.
        m_bus.connect(PortalService, {}, u"org.freedesktop.portal.Request"_s, u"Response"_s, this,
                      SLOT(proceed(uint, QVariantMap)));

        request(u"CreateSession"_s, {QVariantMap{{u"session_handle_token"_s, u"sotto"_s}}});
    }
    Q_DISABLE_COPY_MOVE(PortalScreen)

    ~PortalScreen() override {
        if (!m_session.path().isEmpty()) {
            m_bus.call(
                QDBusMessage::createMethodCall(PortalService, m_session.path(), SessionInterface, u"Close"_s),
                QDBus::Block, 500);
        }
        QDBusConnection::disconnectFromBus(m_name);
    }

    Result<std::optional<RawPicture>> next() override {
        QEventLoop loop;
        QTimer::singleShot(m_stream ? 0ms : ScreenInterval, &loop, &QEventLoop::quit);
        loop.exec();
        if (m_failure)
            return *m_failure;
        return m_stream ? m_stream->next() : std::optional<RawPicture>();
    }

private Q_SLOTS:
    void proceed(uint response, const QVariantMap& results) {
        if (response != 0) {
            m_failure = response == UserCancelled ? ErrorCode::Cancelled : ErrorCode::SharingUnavailable;
        } else if (m_session.path().isEmpty()) {
            m_session = QDBusObjectPath(results[u"session_handle"_s].toString());
            m_bus.connect(PortalService, m_session.path(), SessionInterface, u"Closed"_s, this, SLOT(end()));
            QVariantMap wishes{{u"types"_s, offered(u"AvailableSourceTypes"_s) & ScreensAndWindows}};
            if ((offered(u"AvailableCursorModes"_s) & PointerInPicture) != 0)
                wishes.insert(u"cursor_mode"_s, PointerInPicture);
            request(u"SelectSources"_s, {QVariant::fromValue(m_session), wishes});
        } else if (!std::exchange(m_hasSources, true)) {
            request(u"Start"_s, {QVariant::fromValue(m_session), QString(), QVariantMap()});
        } else {
            openStream(results[u"streams"_s].value<QDBusArgument>());
        }
    }

    void end() { m_failure = m_failure.value_or(ErrorCode::SharingEnded); }

private:
    static QDBusMessage message(const QString& interface, const QString& method,
                                const QVariantList& arguments) {
        QDBusMessage call = QDBusMessage::createMethodCall(PortalService, PortalPath, interface, method);
        call.setArguments(arguments);
        return call;
    }

    void request(const QString& method, const QVariantList& arguments) {
        auto* call =
            new QDBusPendingCallWatcher(m_bus.asyncCall(message(CastInterface, method, arguments)), this);
        if (call->isError())
            m_failure = ErrorCode::SharingUnavailable;
        connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
            if (call->isError())
                m_failure = ErrorCode::SharingUnavailable;
        });
    }

    uint offered(const QString& property) const {
        const QDBusPendingReply<QDBusVariant> reply = m_bus.call(
            message(u"org.freedesktop.DBus.Properties"_s, u"Get"_s, {QString(CastInterface), property}),
            QDBus::Block, PortalPatienceMs);
        return reply.isValid() ? reply.value().variant().toUInt() : 0;
    }

    void openStream(const QDBusArgument& streams) {
        QList<std::pair<uint, QVariantMap>> nodes;
        streams >> nodes;
        const QDBusPendingReply<QDBusUnixFileDescriptor> remote = m_bus.call(
            message(CastInterface, u"OpenPipeWireRemote"_s, {QVariant::fromValue(m_session), QVariantMap()}),
            QDBus::Block, PortalPatienceMs);
        auto stream = remote.isValid() && !nodes.isEmpty()
                          ? openPipeWire(::fcntl(remote.value().fileDescriptor(), F_DUPFD_CLOEXEC, 0),
                                         nodes.first().first)
                          : ErrorCode::SharingUnavailable;
        if (stream)
            m_stream = *std::move(stream);
        else
            m_failure = stream.error().code;
    }

    const QString m_name = QUuid::createUuid().toString();
    QDBusConnection m_bus;
    QDBusObjectPath m_session;
    bool m_hasSources = false;
    std::unique_ptr<Feed> m_stream;
    std::optional<ErrorCode> m_failure;
};

} // namespace

std::unique_ptr<Feed> shareThroughPortal() {
    return std::make_unique<PortalScreen>();
}

} // namespace sotto::platform

#include "portal_screen.moc"
