package dev.fanfold.storage.served;

import java.net.URI;
import java.util.List;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Where a coordinator and its standbys serve storage, and what opens it. It is no record, which would print the token. */
public final class CoordinatorAddress {
    private final List<URI> urls;
    private final String token;
    private final @Nullable SSLSocketFactory tls;

    /**
     * @param urls without a slash at their end
     * @param tls null to trust what Java trusts
     */
    public CoordinatorAddress(List<URI> urls, String token, @Nullable SSLSocketFactory tls) {
        this.urls = List.copyOf(urls);
        this.token = token;
        this.tls = tls;
    }

    List<URI> urls() {
        return urls;
    }

    String token() {
        return token;
    }

    SSLSocketFactory tls() {
        return tls != null ? tls : (SSLSocketFactory) SSLSocketFactory.getDefault();
    }
}
