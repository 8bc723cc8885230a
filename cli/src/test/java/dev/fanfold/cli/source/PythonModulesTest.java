package dev.fanfold.cli.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PythonModulesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            import a.b as c, d                         | a.b d
            def f():/    import a                      | a
            from a.b import c as d, e                  | a.b.c a.b.e
            from a import (/  b, # import x/  c,/)     | a.b a.c
            from a import *                            | a.*
            x = '#'; import a; import b                | a b
            try: import a                              | a
            import a, \\/  b                           | a b
            from \\/ a \\/ import b                    | a.b
            yield from x/import a                      | a
            from . import x/from .y import z/import a  | a
            '''/import x/'''/import a # import y       | a
            s = 'it\\'s import x'/reimport = 1/import a | a
            s = 'unclosed/import a                     | a
            """)
    void readsImportStatements(String lines, String names) {
        for (String lineEnd : List.of("\n", "\r\n", "\r")) {
            assertThat(PythonImports.in(lines.replace("/", lineEnd).getBytes(UTF_8)))
                    .containsExactly(names.split(" ", -1));
        }
    }

    @Test
    void readsAnyEncoding() {
        assertThat(PythonImports.in("#!python\n# coding: latin-1\nimport café".getBytes(ISO_8859_1)))
                .containsExactly("café");
        assertThat(PythonImports.in("\ufeffimport café".getBytes(UTF_8))).containsExactly("café");
        assertThat(PythonImports.in("# é\nimport a".getBytes(ISO_8859_1))).containsExactly("a");
    }

    @Test
    void followsImportsThroughModulesAndPackages() throws IOException {
        Path script = write("job.py", "import os, first, data, both\nfrom deep.er import est");
        write("first.py", "import pkg, job, first");
        write("pkg/__init__.py", "");
        write("pkg/sub/inner.py", "import plain.part");
        write("plain/part.py", "import last");
        write("last.py", "");
        write("deep/er/est.py", "");
        write("both.py", "");
        write("both/other.py", "import unused");
        write("data/rows.csv", "");
        write("unused.py", "");

        Path link = Files.createSymbolicLink(
                Files.createDirectory(directory.resolve("bin")).resolve("link.py"), script);

        for (Path start : List.of(script, link)) {
            assertThat(PythonModules.importedBy(start))
                    .map(module -> module.getFileName().toString())
                    .containsExactly("both.py", "deep", "first.py", "last.py", "pkg", "plain");
        }
    }

    private Path write(String name, String content) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), content);
    }
}
