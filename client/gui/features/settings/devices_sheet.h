#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

#include <QListWidget>

namespace sotto::gui {

/// The user's devices. On the primary it links and unlinks them; closing it withdraws an unused link.
class DevicesSheet : public Sheet {
    Q_OBJECT

public:
    DevicesSheet(CoreThread& core, QWidget* opener);
    ~DevicesSheet() override;

    static QString nameOf(const core::Device& device);

private:
    void refresh();
    void load();
    void showDevices(const QList<core::Device>& devices);
    static QString describe(const core::Device& device);
    void rename();
    void link();
    void showLinking(const QString& advice, const QString& link = {});
    QWidget* makeComparison();
    void unlink();

    CoreThread& m_core;
    QList<core::Device> m_devices;
    bool m_linkIsOpen = false;
    QListWidget* m_list;
    QLineEdit* m_name;
    QPushButton* m_rename;
    QLabel* m_advice;
    QProgressBar* m_waiting;
    QLineEdit* m_link;
    QPushButton* m_copy;
    QLabel* m_error;
    QPushButton* m_unlink;
    QPushButton* m_start;
    QWidget* m_comparison;
};

} // namespace sotto::gui
