package dev.fanfold.cli.source;

import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import javax.lang.model.SourceVersion;

/** {@code fanfold new}. */
public final class NewCommand extends Command {
    private static final String PYTHON = """
            # Called for each line of the input. It yields any number of pairs.
            def mapper(line):
                for word in line.split():
                    yield word, 1


            # Called once for each key, with all its values. What it yields is the result.
            def reducer(word, counts):
                yield word, sum(counts)


            # Optional: adds up early, so that fewer pairs travel. It suits a sum, but not a mean.
            combiner = reducer
            """;

    private static final String JAVA = """
            import dev.fanfold.api.Codec;
            import dev.fanfold.api.Job;
            import dev.fanfold.api.Plan;
            import dev.fanfold.api.Text;

            public final class %s implements Job {
                @Override
                public void define(Plan plan) {
                    plan.text()
                            // Called for each line of the input. It emits any number of pairs.
                            .mapToLong(Codec.TEXT, (line, out) -> {
                                for (Text word : line.words()) {
                                    out.emit(word, 1);
                                }
                            })
                            // Folds the values of each key into one.
                            .combine(Long::sum)
                            .write();
                }
            }
            """;

    /** These are no keywords, and yet no class may have them as its name. */
    private static final List<String> RESTRICTED = List.of("permits", "record", "sealed", "var", "yield");

    private final Option<String> file = syntax.operand("FILE", "A new file whose name ends in .py or .java.");

    public NewCommand(Shell shell) {
        super(shell, new Syntax("new", "FILE", "Write a small working job, in Python or Java, to start from."));
        syntax.examples("new words.py", "new Words.java");
    }

    @Override
    public ExitStatus execute() throws IOException {
        String typed = file.get();
        String content = template(typed.substring(typed.lastIndexOf('/') + 1));
        Path target = shell.resolve(typed);
        LocalFiles.createDirectories(LocalFiles.parent(target), false);
        try {
            Files.writeString(target, content, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw CommandException.usage(typed + " exists already, and is left as it is. Choose another name.");
        }
        if (!syntax.isQuiet()) {
            shell.println(Printable.lines("Wrote " + typed + ", which counts words. Run it on files or directories:\n"
                    + "  fanfold run " + asArgument(typed) + " INPUT"));
        }
        return ExitStatus.SUCCESS;
    }

    private String template(String name) {
        if (name.endsWith(PythonModules.SUFFIX)) {
            return PYTHON;
        }
        if (!name.endsWith(JavaCode.SUFFIX)) {
            throw syntax.refuse("The name must end in .py or .java, as in 'fanfold new words.py'.");
        }
        String type = name.substring(0, name.length() - JavaCode.SUFFIX.length());
        if (!SourceVersion.isIdentifier(type) || SourceVersion.isKeyword(type) || RESTRICTED.contains(type)) {
            throw syntax.refuse("'" + type + "' cannot be the name of a class. Choose one such as WordCount.java.");
        }
        // A class called Job hides the API's, which then needs its full name.
        String apiImport = "import dev.fanfold.api." + type + ";\n";
        String source = JAVA;
        if (JAVA.contains(apiImport)) {
            source = JAVA.replace(apiImport, "").replaceAll("\\b" + type + "\\b", "dev.fanfold.api.$0");
        } else if (type.equals("Long") || type.equals("Override")) {
            source = JAVA.replaceAll("\\b" + type + "\\b", "java.lang.$0");
        }
        return source.replace("%s", type);
    }

    private static String asArgument(String path) {
        String operand = path.startsWith("-") ? "./" + path : path;
        return operand.matches("[\\w./-]+") ? operand : Printable.quoted(operand);
    }
}
