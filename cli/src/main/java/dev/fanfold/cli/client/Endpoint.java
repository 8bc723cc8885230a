package dev.fanfold.cli.client;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.storage.LocalFiles;
import dev.fanfold.storage.served.Trust;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Where a coordinator and its standbys are, and what opens them. It is no record, which would print the token. */
public final class Endpoint {
    static final String TOKEN = "FANFOLD_TOKEN";
    static final String TOKEN_FILE = "FANFOLD_TOKEN_FILE";
    static final String CA_CERT = "FANFOLD_CA_CERT";

    private final List<URI> urls;
    private final @Nullable String token;
    private final String tokenSource;
    private final @Nullable SSLSocketFactory tls;

    private Endpoint(List<URI> urls, @Nullable String token, String tokenSource, @Nullable SSLSocketFactory tls) {
        if (token != null && !token.chars().allMatch(next -> next >= ' ' && next <= '~')) {
            throw CommandException.usage("The token from " + tokenSource + " is not one line of plain characters.");
        }
        this.urls = urls;
        this.token = token;
        this.tokenSource = tokenSource;
        this.tls = tls;
    }

    /** Returns an endpoint with the token that the environment gives, or else the one in a file, if that exists. */
    public static Endpoint of(List<URI> urls, Shell shell, @Nullable Path usualTokenFile) {
        String certificates = shell.variable(CA_CERT);
        SSLSocketFactory tls = certificates == null ? null : trusting(shell.resolve(certificates));
        String token = shell.variable(TOKEN);
        if (token != null) {
            return new Endpoint(urls, token.strip(), TOKEN, tls);
        }
        String named = shell.variable(TOKEN_FILE);
        Path file = named == null ? usualTokenFile : shell.resolve(named);
        if (file == null || (named == null && !Files.exists(file))) {
            return new Endpoint(urls, null, "", tls);
        }
        try {
            return new Endpoint(urls, Files.readString(file).strip(), file.toString(), tls);
        } catch (IOException e) {
            throw CommandException.usage("Cannot read the token in " + file + ": " + LocalFiles.reason(e) + ".");
        }
    }

    List<URI> urls() {
        return urls;
    }

    @Nullable
    String token() {
        return token;
    }

    @Nullable
    SSLSocketFactory tls() {
        return tls;
    }

    /** Returns what to tell a user whom a coordinator turned away. */
    String refusal(URI url) {
        String problem = token == null ? " wants a token." : " refused the token from " + tokenSource + ".";
        return "The coordinator at " + url + problem + "\nSet " + TOKEN_FILE
                + " to the file 'token' in its directory, or " + TOKEN + " to what that file holds.";
    }

    private static SSLSocketFactory trusting(Path pem) {
        try {
            return Trust.only(pem);
        } catch (IOException e) {
            throw CommandException.usage("Cannot read " + CA_CERT + ", " + pem + ": " + LocalFiles.reason(e) + ".");
        } catch (GeneralSecurityException e) {
            throw CommandException.usage(CA_CERT + ", " + pem + ", is not a PEM certificate: " + e.getMessage());
        }
    }
}
