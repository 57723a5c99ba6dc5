#pragma once

#include "client/gui/bridge/core_thread.h"
#include "client/gui/widgets/sheet.h"

#include <QListWidget>

namespace sotto::gui {

/// The user's devices. On the primary it links and unlinks them; closing it withdraws an unused link.
class DevicesSheet : public Sheet {
    Q_OBJECT

public:
    DevicesSheet(CoreThread& core, QWidget* opener);
    ~DevicesSheet() override;

private:
    void load();
    void showDevices(const QList<core::Device>& devices);
    void link();
    void showLinking(const QString& advice, const QString& link = {});
    void unlink();

    CoreThread& m_core;
    QList<core::Device> m_devices;
    bool m_linkIsOpen = false;
    QListWidget* m_list;
    QLabel* m_advice;
    QLineEdit* m_link;
    QPushButton* m_copy;
    QLabel* m_error;
    QPushButton* m_unlink;
    QPushButton* m_start;
};

} // namespace sotto::gui
