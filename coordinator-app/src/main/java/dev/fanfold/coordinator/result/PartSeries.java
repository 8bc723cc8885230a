package dev.fanfold.coordinator.result;

import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.storage.output.Visitor;
import java.io.IOException;

/** Files that are read as one text or table. */
@FunctionalInterface
interface PartSeries {
    void visit(Visitor<ResultPart> visitor) throws IOException;
}
