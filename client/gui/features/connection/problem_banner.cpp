#include "client/gui/features/connection/problem_banner.h"

#include "client/core/api/wording.h"

namespace sotto::gui {

ProblemBanner::ProblemBanner(const CoreThread& core) : Banner(u"warning"_s, u"problemBanner"_s) {
    QPushButton* dismiss = makeButton(tr("Dismiss"), u"dismissProblem"_s, "inBanner");
    addButton(dismiss);
    connect(dismiss, &QPushButton::clicked, this, [this] { setText({}); });
    connect(&core, &CoreThread::problem, this,
            [this](const Error& error) { setText(core::describe(error)); });
}

} // namespace sotto::gui
