#include "client/cli/commands.h"
#include "client/core/api/persona.h"

namespace sotto::cli {
namespace {

struct PrivacySetting {
    QLatin1StringView name;
    bool core::Privacy::* flag;
};

constexpr std::array PrivacySettings{
    PrivacySetting{"delivery-receipts"_L1, &core::Privacy::deliveryReceipts},
    PrivacySetting{"read-receipts"_L1, &core::Privacy::readReceipts},
    PrivacySetting{"typing"_L1, &core::Privacy::typing},
};

/// With arguments, `action` changes something that others are told of; without, it only prints.
void showOrSet(Job& job, const std::function<Result<>()>& action) {
    if (!job.invocation().arguments.isEmpty()) {
        actAndTell(job, {}, [action] {
            const auto acted = action();
            return acted ? Result<QString>(QString()) : acted.error();
        });
    } else if (job.openProfile() && job.check(action())) {
        job.finish(ExitCode::Done);
    }
}

void printPrivacy(Job& job, const core::Privacy& privacy) {
    QJsonObject json;
    QStringList lines;
    for (const PrivacySetting& setting : PrivacySettings) {
        json[QString(setting.name).replace(u'-', u'_')] = privacy.*setting.flag;
        lines.append(QString(setting.name) + (privacy.*setting.flag ? " on"_L1 : " off"_L1));
    }
    job.print(json, lines.join(u'\n'));
}

} // namespace

void runDisplayName(Job& job) {
    showOrSet(job, [&job]() -> Result<> {
        core::Persona& persona = job.client().persona();
        const auto set =
            job.invocation().arguments.isEmpty() ? Result<>() : persona.setDisplayName(job.argument(0));
        const auto name = set ? persona.displayName() : set.error();
        if (!name)
            return name.error();
        job.print({{u"display_name"_s, *name}}, *name);
        return {};
    });
}

void runAvatar(Job& job) {
    const auto image = readPicture(job, 0);
    if (!image)
        return;
    actAndTell(job, {}, [&job, image] {
        const auto set = job.client().persona().setAvatar(*image);
        return set ? Result<QString>(QString()) : set.error();
    });
}

void runPrivacy(Job& job) {
    const auto* setting = std::ranges::find_if(
        PrivacySettings, [&](const PrivacySetting& one) { return one.name == job.argument(0); });
    const bool on = job.argument(1) == "on"_L1;
    if (!job.invocation().arguments.isEmpty() &&
        (setting == PrivacySettings.end() || (!on && job.argument(1) != "off"_L1))) {
        job.finish(ExitCode::Usage,
                   u"privacy takes delivery-receipts, read-receipts or typing, then on or off."_s);
        return;
    }
    showOrSet(job, [&job, setting, on]() -> Result<> {
        auto privacy = job.client().persona().privacy();
        if (!privacy)
            return privacy.error();
        if (setting != PrivacySettings.end()) {
            (*privacy).*setting->flag = on;
            if (auto set = job.client().persona().setPrivacy(*privacy); !set)
                return set;
        }
        printPrivacy(job, *privacy);
        return {};
    });
}

} // namespace sotto::cli
