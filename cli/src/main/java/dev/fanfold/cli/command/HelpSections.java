package dev.fanfold.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.OptionSpec;

/** Lists a command's own options under their headings, and after them the common ones by name alone. */
final class HelpSections implements IHelpSectionRenderer {
    private final String commonHeading;
    private final List<OptionSpec> common;
    private final List<Section> sections = new ArrayList<>();

    /** The options from {@code start} on, in the order of their declaration. */
    private record Section(String heading, int start) {}

    HelpSections(String commonHeading, List<OptionSpec> common) {
        this.commonHeading = commonHeading;
        this.common = new ArrayList<>(common);
    }

    void add(String heading, int start) {
        sections.add(new Section(heading, start));
    }

    @Override
    public String render(Help help) {
        List<OptionSpec> all = help.commandSpec().options();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < sections.size(); i++) {
            Section section = sections.get(i);
            int end = i + 1 < sections.size() ? sections.get(i + 1).start() : all.size();
            if (section.start() < end) {
                text.append('\n').append(section.heading()).append(":\n");
                text.append(help.optionListExcludingGroups(all.subList(section.start(), end)));
            }
        }
        text.append('\n').append(commonHeading).append(":\n");
        return text.append(names(help.commandSpec().usageMessage().width())).toString();
    }

    private String names(int width) {
        common.sort((one, other) -> Integer.compare(one.order(), other.order()));
        StringBuilder text = new StringBuilder();
        int lineStart = 0;
        for (OptionSpec option : common) {
            String word = "  " + option.shortestName() + (option.arity().max() == 0 ? "" : " " + option.paramLabel());
            if (text.length() - lineStart + word.length() > width) {
                lineStart = text.append('\n').length();
            }
            text.append(word);
        }
        return text.append('\n').toString();
    }
}
