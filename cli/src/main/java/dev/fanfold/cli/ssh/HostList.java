package dev.fanfold.cli.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The hosts that {@code --ssh} names. */
final class HostList {
    static final String THIS_MACHINE = ":";

    private static final Pattern WITH_SLOTS = Pattern.compile("(?<host>.+)/(?<slots>\\d{1,9})");

    /** What ssh takes for an option, or a shell for more than a word, is no host. */
    private static final Pattern DESTINATION = Pattern.compile("(ssh://)?[\\w\\[:][\\w.@:%\\[\\]+-]*");

    private static final int MAX_HOSTS = 256;
    private static final int MAX_SLOTS = 1024;

    /**
     * One host.
     *
     * @param name that of its worker, which no other host has
     */
    record Entry(String destination, String name, @Nullable Integer slots) {
        boolean isThisMachine() {
            return destination.equals(THIS_MACHINE);
        }
    }

    private HostList() {}

    /** Takes lists with commas, in which {@code @FILE} stands for a file's hosts. */
    static List<Entry> parse(List<String> lists, Shell shell) {
        List<Entry> hosts = new ArrayList<>();
        for (String word : words(String.join(",", lists))) {
            for (String host : word.startsWith("@") ? words(read(word.substring(1), shell)) : List.of(word)) {
                hosts.add(entry(host, hosts));
            }
        }
        if (hosts.isEmpty()) {
            throw CommandException.usage("--ssh names no host.");
        }
        return hosts;
    }

    private static List<String> words(String text) {
        return Pattern.compile("[,\\s\\uFEFF]+")
                .splitAsStream(text.replaceAll("#.*", ""))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static String read(String file, Shell shell) {
        try {
            return new String(Files.readAllBytes(shell.resolve(file)), UTF_8);
        } catch (IOException e) {
            throw CommandException.unreadable(Path.of(file), e);
        }
    }

    private static Entry entry(String typed, List<Entry> earlier) {
        Matcher limited = WITH_SLOTS.matcher(typed);
        boolean hasSlots = limited.matches();
        String destination = hasSlots ? limited.group("host") : typed;
        Integer slots = hasSlots ? Integer.valueOf(limited.group("slots")) : null;
        if (!DESTINATION.matcher(destination).matches() || (slots != null && (slots < 1 || slots > MAX_SLOTS))) {
            throw CommandException.usage("--ssh: '" + Printable.lines(typed)
                    + "' is not HOST, USER@HOST or : with an optional /SLOTS from 1 to " + MAX_SLOTS + ".");
        }
        if (earlier.size() == MAX_HOSTS) {
            throw CommandException.usage("--ssh takes at most " + MAX_HOSTS + " hosts.");
        }
        String plain = destination.equals(THIS_MACHINE)
                ? "local"
                : destination.replaceFirst("^(ssh://)?(.*@)?", "").replaceAll("[^\\w.-]", "_");
        String stem = plain.substring(0, Math.min(plain.length(), 80));
        Set<String> taken = earlier.stream().map(Entry::name).collect(Collectors.toSet());
        String name = stem;
        for (int copy = 2; taken.contains(name); copy++) {
            name = stem + "." + copy;
        }
        return new Entry(destination, name, slots);
    }
}
