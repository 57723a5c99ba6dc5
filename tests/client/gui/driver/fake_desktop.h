#pragma once

#include "common/base/literals.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QDBusVirtualObject>

namespace sotto::test {

/// The notification service and the settings portal of a desktop in dark mode.
class FakeDesktop : public QDBusVirtualObject {
public:
    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& call, const QDBusConnection& bus) override {
        m_calls[call.member()] << call.arguments();
        const QVariantHash answers{
            {u"Read"_s, QVariant::fromValue(QDBusVariant(QVariant::fromValue(QDBusVariant(1U))))},
            {u"GetCapabilities"_s, QStringList{u"body-markup"_s}},
            {u"Notify"_s, NotificationId}};
        return bus.send(call.createReply(answers.value(call.member(), true)));
    }

    QList<QVariantList> calls(const QString& method) const { return m_calls.value(method); }

    static constexpr uint NotificationId = 7;

private:
    QHash<QString, QList<QVariantList>> m_calls;
};

} // namespace sotto::test
