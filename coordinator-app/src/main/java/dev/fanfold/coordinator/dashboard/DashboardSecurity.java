package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.coordinator.CoordinatorProperties;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;

/** Trades the token for a session. The session opens these pages only; the REST API wants the token itself. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity {
    static final String SIGN_IN = "/ui/sign-in";
    static final String HOME = "/ui/jobs";

    private static final String SIGN_OUT = "/ui/sign-out";
    private static final int MAX_PART_IN_MEMORY = 16 << 10;

    /** Should a user's text ever reach a page as markup, it could still run, load and send nothing. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    @Bean
    @Order(1)
    SecurityFilterChain dashboardChain(HttpSecurity http, AccessToken token, DroppedForms dropped) {
        return http.securityMatcher("/", "/ui/**")
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.FORWARD)
                        .permitAll()
                        .requestMatchers(HttpMethod.GET, SIGN_IN, "/ui/assets/**")
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .authenticationManager(attempt -> admit(token, attempt))
                .formLogin(form -> form.loginPage(SIGN_IN)
                        .passwordParameter("token")
                        .successHandler((request, response, user) -> admitted(request, response))
                        .failureHandler((request, response, e) -> refused(request, response)))
                .logout(logout -> logout.logoutUrl(SIGN_OUT).logoutSuccessUrl(SIGN_IN))
                // Only someone who has the token can forge a sign-in. Leaving that form and the request cache out
                // means that strangers get no session, and so cannot fill the memory with them. Signing out
                // must work from a page of an earlier sign-in too.
                .csrf(csrf ->
                        csrf.requireCsrfProtectionMatcher(request -> CsrfFilter.DEFAULT_CSRF_MATCHER.matches(request)
                                && request.getSession(false) != null
                                && !List.of(SIGN_IN, SIGN_OUT).contains(request.getRequestURI())))
                .requestCache(AbstractHttpConfigurer::disable)
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                (request, response, e) -> askToSignIn(request, response, dropped))
                        .accessDeniedHandler((request, response, e) -> dropped.drop(request, response)))
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .build();
    }

    /** A browser sends a host's cookies to all of its ports, so each cluster needs a name of its own for them. */
    @Bean
    ServletContextInitializer sessionCookieName(
            ServerProperties server, CoordinatorProperties properties, AccessToken token) {

        String name = requireNonNullElse(
                server.getServlet().getSession().getCookie().getName(), cookieName(properties.directory(), token));
        return context -> context.getSessionCookieConfig().setName(name);
    }

    static String cookieName(Path directory, AccessToken token) {
        UUID cluster = UUID.nameUUIDFromBytes((directory.toAbsolutePath() + token.reveal()).getBytes(UTF_8));
        return "fanfold-session-" + cluster.toString().substring(0, 8);
    }

    /** Only this one address takes files in a form. Anywhere else, a stranger's would be written to the disk unasked. */
    @Bean
    ServletRegistrationBean<DispatcherServlet> submitServlet(
            WebApplicationContext context, CoordinatorProperties properties) {
        ServletRegistrationBean<DispatcherServlet> servlet =
                new ServletRegistrationBean<>(new DispatcherServlet(context), SubmitPage.PATH);
        long limit = properties.limits().uploadSize().toBytes()
                + properties.limits().requestSize().toBytes();
        servlet.setMultipartConfig(new MultipartConfigElement(
                properties.directory().toAbsolutePath().toString(), -1, limit, MAX_PART_IN_MEMORY));
        return servlet;
    }

    private static Authentication admit(AccessToken token, Authentication attempt) {
        if (attempt.getCredentials() instanceof String entered && token.matches(entered.strip())) {
            return UsernamePasswordAuthenticationToken.authenticated("dashboard", null, List.of());
        }
        throw new BadCredentialsException("The token is wrong.");
    }

    private static void admitted(HttpServletRequest request, HttpServletResponse response) throws IOException {
        DroppedForms.keep(DroppedForms.carriedBy(request), request);
        response.sendRedirect(pageOrHome(request.getParameter("next")));
    }

    private static void refused(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String next = pageOrHome(request.getParameter("next"));
        Map<String, String> carried = DroppedForms.carriedBy(request);
        if (carried.isEmpty()) {
            response.sendRedirect(signIn(next) + "&refused");
        } else {
            DroppedForms.show(new DroppedForms.Remains(next, carried, true), request, response);
        }
    }

    private static void askToSignIn(HttpServletRequest request, HttpServletResponse response, DroppedForms dropped)
            throws IOException, ServletException {
        if (HttpMethod.POST.matches(request.getMethod())) {
            dropped.drop(request, response);
        } else {
            String query = request.getQueryString();
            response.sendRedirect(signIn(request.getRequestURI() + (query == null ? "" : "?" + query)));
        }
    }

    private static String signIn(@Nullable String next) {
        return SIGN_IN + "?next=" + URLEncoder.encode(pageOrHome(next), UTF_8);
    }

    /** Keeps a link to the sign-in page from leading anywhere but to the dashboard. */
    static String pageOrHome(@Nullable String address) {
        return address != null && address.matches("/ui/[\\w/-]{1,500}(\\?[\\w=&%+.*-]{0,2500})?") ? address : HOME;
    }
}
