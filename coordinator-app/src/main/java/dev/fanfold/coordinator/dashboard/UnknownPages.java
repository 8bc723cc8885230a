package dev.fanfold.coordinator.dashboard;

import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.RequestMapping;

/** Answers an address that no other page has. Without it, the REST API would. */
@Controller
class UnknownPages {
    @RequestMapping("/ui/{first:(?!assets$).+}/**")
    String unknown() {
        throw PageAdvice.notFound("The dashboard has no page at this address.");
    }
}
