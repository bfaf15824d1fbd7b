// The page has dygraphs as a global, while its published types describe a module.
import Graph, { dygraphs } from 'dygraphs';

declare global {
    const Dygraph: typeof Graph;
    type Dygraph = Graph;
    type ChartOptions = dygraphs.Options;
    type Ticker = dygraphs.Ticker;
    type Area = dygraphs.Area;

    /** What a plotter is given. */
    interface Plot {
        drawingContext: CanvasRenderingContext2D;
        dygraph: Graph;
        plotArea: Area;
        points: { canvasx: number; canvasy: number; idx: number }[];
    }
}
