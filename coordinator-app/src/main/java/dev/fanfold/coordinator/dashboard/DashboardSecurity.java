package dev.fanfold.coordinator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cluster.token.AccessToken;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;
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

/** Trades the token for a session. The session opens these pages only; the REST API wants the token itself. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity {
    static final String SIGN_IN = "/ui/sign-in";
    static final String HOME = "/ui/jobs";

    /** Should a user's text ever reach a page as markup, it could still run, load and send nothing. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    @Bean
    @Order(1)
    SecurityFilterChain dashboardChain(HttpSecurity http, AccessToken token) {
        return http.securityMatcher("/", "/ui/**")
                .authorizeHttpRequests(requests -> requests.requestMatchers(HttpMethod.GET, SIGN_IN, "/ui/assets/**")
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .authenticationManager(attempt -> admit(token, attempt))
                .formLogin(form -> form.loginPage(SIGN_IN)
                        .passwordParameter("token")
                        .successHandler((request, response, user) ->
                                response.sendRedirect(pageOrHome(request.getParameter("next"))))
                        .failureHandler((request, response, e) ->
                                response.sendRedirect(signIn(request.getParameter("next")) + "&refused")))
                .logout(logout -> logout.logoutUrl("/ui/sign-out").logoutSuccessUrl(SIGN_IN))
                // Only someone who has the token can forge a sign-in. Leaving that form and the request cache out
                // means that strangers get no session, and so cannot fill the memory with them.
                .csrf(csrf ->
                        csrf.requireCsrfProtectionMatcher(request -> CsrfFilter.DEFAULT_CSRF_MATCHER.matches(request)
                                && request.getSession(false) != null
                                && !request.getRequestURI().equals(SIGN_IN)))
                .requestCache(AbstractHttpConfigurer::disable)
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                (request, response, e) -> askToSignIn(request, response))
                        .accessDeniedHandler((request, response, e) -> refuseForm(response)))
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .build();
    }

    private static Authentication admit(AccessToken token, Authentication attempt) {
        if (attempt.getCredentials() instanceof String entered && token.matches(entered.strip())) {
            return UsernamePasswordAuthenticationToken.authenticated("dashboard", null, List.of());
        }
        throw new BadCredentialsException("The token is wrong.");
    }

    private static void askToSignIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String query = request.getQueryString();
        String page = request.getRequestURI() + (query == null ? "" : "?" + query);
        response.sendRedirect(signIn(HttpMethod.GET.matches(request.getMethod()) ? page : null));
    }

    private static void refuseForm(HttpServletResponse response) throws IOException {
        response.setStatus(HttpServletResponse.SC_FORBIDDEN);
        response.setContentType("text/plain;charset=UTF-8");
        response.getWriter()
                .println(
                        "Nothing was done: this form is from another site or an earlier sign-in. Go back, reload the page and try again.");
    }

    private static String signIn(@Nullable String next) {
        return SIGN_IN + "?next=" + URLEncoder.encode(pageOrHome(next), UTF_8);
    }

    /** Keeps a link to the sign-in page from leading anywhere but to the dashboard. */
    static String pageOrHome(@Nullable String address) {
        return address != null && address.matches("/ui/[\\w/?=&-]{1,500}") ? address : HOME;
    }
}
